local tool = require "websearch.tool"
local vault = require "spec.notes.vault"
local websearch = require "websearch"

-- W. W. Zachary, "An Information Flow Model for Conflict and Fission in Small Groups" (1977).
local KARATE_CLUB = {
  [1] = { 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 18, 20, 22, 32 },
  [2] = { 3, 4, 8, 14, 18, 20, 22, 31 }, [3] = { 4, 8, 9, 10, 14, 28, 29, 33 },
  [4] = { 8, 13, 14 }, [5] = { 7, 11 }, [6] = { 7, 11, 17 }, [7] = { 17 }, [9] = { 31, 33, 34 },
  [10] = { 34 }, [14] = { 34 }, [15] = { 33, 34 }, [16] = { 33, 34 }, [19] = { 33, 34 },
  [20] = { 34 }, [21] = { 33, 34 }, [23] = { 33, 34 }, [24] = { 26, 28, 30, 33, 34 },
  [25] = { 26, 28, 32 }, [26] = { 32 }, [27] = { 30, 34 }, [28] = { 34 }, [29] = { 32, 34 },
  [30] = { 33, 34 }, [31] = { 33, 34 }, [32] = { 33, 34 }, [33] = { 34 },
}

local function random_edges(count, edge_count)
  local edges = {}
  for i = 1, edge_count do edges[i] = { math.random(count), math.random(count) } end
  return edges
end

local function adjacency(count, edges)
  local near = {}
  for i = 1, count do near[i] = {} end
  for _, edge in ipairs(edges) do near[edge[1]][edge[2]], near[edge[2]][edge[1]] = true, true end
  return near
end

local function plain_bfs(near, start, allowed)
  local distances, queue = { [start] = 0 }, { start }
  for _, node in ipairs(queue) do
    for neighbor in pairs(near[node]) do
      if not distances[neighbor] and (not allowed or allowed(neighbor)) then
        distances[neighbor], queue[#queue + 1] = distances[node] + 1, neighbor
      end
    end
  end
  return distances, #queue
end

local function communities_of(v, count)
  local communities = {}
  for i = 1, count do communities[i] = v.notes:community(vault.name(i)).community_id end
  return communities
end

local function modularity(edges, communities)
  local inside, degrees = 0, {}
  for _, edge in ipairs(edges) do
    local a, b = communities[edge[1]], communities[edge[2]]
    inside = inside + (a == b and 1 or 0)
    degrees[a] = (degrees[a] or 0) + 1
    degrees[b] = (degrees[b] or 0) + 1
  end
  local score = inside / #edges
  for _, degree in pairs(degrees) do score = score - (degree / (2 * #edges)) ^ 2 end
  return score
end

local function ids(list)
  local result = {}
  for i, note in ipairs(list) do result[i] = note.id end
  return result
end

describe("communities", function()
  it("reach the known modularity on Zachary's karate club", function()
    local edges = {}
    for member, friends in pairs(KARATE_CLUB) do
      for _, friend in ipairs(friends) do edges[#edges + 1] = { member, friend } end
    end
    assert.equal(78, #edges)
    local v <close> = vault.of_graph(34, edges)
    assert.equal(4, v.notes:schema().communities)
    assert.near(0.42, modularity(edges, communities_of(v, 34)), 0.002)
  end)

  it("are connected, numbered by first member, and the same however they were reached", function()
    math.randomseed(11)
    for round = 1, 4 do
      local edges = random_edges(80, 50 * round)
      local v <close> = vault.of_graph(80, edges)
      local communities, near, highest = communities_of(v, 80), adjacency(80, edges), 0
      for note, number in ipairs(communities) do
        assert.is_true(number <= highest + 1)
        highest = math.max(highest, number)
        local _, reached = plain_bfs(near, note, function(other)
          return communities[other] == number
        end)
        assert.equal(v.notes:community(vault.name(note)).size, reached)
      end
      local drawn = v.notes:graph()
      v:reopen()
      assert.equal(drawn, v.notes:graph())
      v.notes:index { rebuild = true }
      assert.equal(drawn, v.notes:graph())
    end
  end)
end)

describe("paths", function()
  it("are as short as a plain BFS finds, on random graphs", function()
    math.randomseed(3)
    for round = 1, 6 do
      local edges = random_edges(60, 25 + 15 * round)
      local v <close> = vault.of_graph(60, edges)
      local near = adjacency(60, edges)
      for _ = 1, 150 do
        local from, to, depth = math.random(60), math.random(60), math.random(8)
        local distance = plain_bfs(near, from)[to]
        local path = v.notes:path(vault.name(from), vault.name(to), { depth = depth })
        local fits = distance ~= nil and distance <= depth
        assert.same({ fits, distance ~= nil and not fits, fits and distance or 0 },
          { path.path_found, path.truncated, #path.hops })
        local at = from
        for _, hop in ipairs(path.hops) do
          assert(tonumber(hop.from) == at and near[at][tonumber(hop.to)])
          at = tonumber(hop.to)
        end
        assert.equal(fits and to or from, at)
      end
    end
  end)

  it("name each hop, and never step on a note that does not exist", function()
    local v <close> = vault.new {
      ["a.md"] = "---\nrelations: [{ to: b, type: uses }]\n---\n[[gone]]",
      ["b.md"] = "", ["c.md"] = "[b](b.md)", ["d.md"] = "[[gone]]",
    }
    assert.same({
      { from = "a", to = "b", relation = "uses", direction = "outgoing", confidence = 1 },
      { from = "b", to = "c", relation = "link", direction = "incoming", confidence = 1 },
    }, v.notes:path("a", "c").hops)
    assert.same({ path_found = false, truncated = false, hops = {} }, v.notes:path("a", "d"))
  end)
end)

describe("relatedness", function()
  it("sums a link, shared sources, common neighbours and the folder", function()
    local v <close> = vault.new {
      ["x/a.md"] = "---\nsource_notes: [s, t, s]\n---\n[[x/b]] [[y/h]]",
      ["x/b.md"] = "---\nsource_facts: [s, t]\n---\n[[y/h]]",
      ["y/c.md"] = "---\nsource_notes: '[[t]]'\n---\n", ["y/h.md"] = "[[d]]", ["y/d.md"] = "",
      ["x/far.md"] = "",
    }
    local related = v.notes:related("a").related
    assert.same({ "x/b", "y/h", "y/c", "y/d" }, ids(related))
    local thirds = 4 * math.log(2) / math.log(3)
    assert.near(3 + 4 + thirds + 1.5 / math.log(3) + 1, related[1].score, 1e-9)
    assert.near(3 + 1.5 / math.log(2), related[2].score, 1e-9)
    assert.near(thirds, related[3].signals.source_overlap, 1e-9)
    assert.is_true(v.notes:related("a", { limit = 3 }).truncated)
  end)

  it("joins near-copies that nothing links", function()
    local words = {}
    for i = 1, 400 do words[i] = "w" .. i end
    local v <close> = vault.new {
      ["a.md"] = table.concat(words, " "), ["b.md"] = table.concat(words, " ", 9),
      ["c.md"] = table.concat(words, " ", 200), ["d.md"] = "", ["e.md"] = "",
    }
    local related = v.notes:related("a").related
    assert.same({ "b" }, ids(related))
    assert.near(3 * 0.98, related[1].score, 0.15)
    assert.same({}, v.notes:related("d").related)
  end)
end)

describe("insights", function()
  it("finds isolated notes, sparse communities, bridges and surprising edges", function()
    local edges = { { 1, 2 }, { 1, 5 }, { 1, 8 } }
    for first = 2, 8, 3 do
      for i = 0, 2 do edges[#edges + 1] = { first + i, first + (i + 1) % 3 } end
    end
    for leaf = 12, 25 do edges[#edges + 1] = { 11, leaf } end
    local v <close> = vault.of_graph(26, edges)
    local insights = v.notes:insights { limit = 2 }
    assert.same({ isolated = 15, sparse = 1, bridge = 1, surprising = 2 }, insights.totals)
    assert.same({ "012", "013" }, ids(insights.isolated))
    assert.same({ { community_id = 4, size = 15, cohesion = 14 / 105, exemplar = "011" } },
      insights.sparse)
    assert.same({ "001" }, ids(insights.bridge))
    assert.same({ from = "001", to = "005", score = 2 / 3 }, insights.surprising[1])
    assert.is_true(insights.truncated)

    v:reopen()
    assert.same(insights, v.notes:insights { limit = 2 })
    v:write("026.md", "[[012]] [[013]]")
    assert.equal(12, v.notes:insights().totals.isolated)
  end)

  it("has nothing to say of an empty folder", function()
    local v <close> = vault.new {}
    assert.same({ isolated = 0, sparse = 0, bridge = 0, surprising = 0 }, v.notes:insights().totals)
    assert.same({}, v:ranked "word")
  end)
end)

describe("the drawing", function()
  it("colours by community and keeps titles as text", function()
    local v <close> = vault.new {
      ["a.md"] = '# Say "hi" \\N `&lt;`\n[[b]]', ["b.md"] = "",
      ["c.md"] = "---\nsupersedes: d\n---\n", ["d.md"] = "",
    }
    local drawn, colours = v.notes:graph(), {}
    for colour in drawn:gmatch 'fillcolor="(#%x+)"' do colours[#colours + 1] = colour end
    assert.is_true(colours[1] == colours[2] and colours[3] == colours[4])
    assert.are_not.equal(colours[1], colours[3])
    assert.matches('label="Say \\"hi\\" \\\\N &amp;lt;"', drawn, 1, true)
    assert.matches('n1 %-> n2;\n.*n3 %-> n4 %[label="supersedes"%];', drawn)
    assert.is_nil(drawn:find("n4 ->", 1, true))
  end)
end)

describe("note_graph_query", function()
  local chain = { { 1, 2 }, { 3, 2 }, { 3, 4 }, { 4, 5 }, { 2, 6 } }

  local function call(v, arguments)
    local notes = { path = v.path, cache_dir = v.cache_dir }
    local engine <close> = assert(websearch.new { env = false, providers = { notes = notes } })
    return assert(tool.notes(engine)):call(arguments).value
  end

  it("applies defaults and bounds, and reports them", function()
    local v <close> = vault.of_graph(6, chain)
    local answer = call(v, { op = "neighbors", target = "002" })
    assert.same({ "006", "001", "003" }, ids(answer.neighbors))
    assert.same({ applied_limit = 20, applied_depth = 1, truncated = false }, answer.advisory)
    answer = call(v, { op = "neighbors", target = "001", depth = "9", limit = 3.0 })
    assert.same({ "002", "006", "003" }, ids(answer.neighbors))
    assert.same({ applied_limit = 3, applied_depth = 3, truncated = true }, answer.advisory)
    answer = call(v, { op = "path", target = "001", to = "005" })
    assert.same({ false, true }, { answer.path_found, answer.advisory.truncated })
    assert.same({
      notes = 6, communities = 2, edges = { active = 5, dangling = 0, tombstone = 0 },
      categories = { { name = "", count = 6 } }, relations = { { name = "link", count = 5 } },
    }, call(v, { op = "schema" }))
  end)

  it("tells a model what to change", function()
    local v <close> = vault.of_graph(6, chain)
    for message, arguments in pairs {
      ["op must be one of"] = { op = "walk" },
      ["needs to"] = { op = "path", target = "001" },
      ["limit must be a whole number"] = { op = "related", target = "001", limit = "many" },
      ["no note is called 9"] = { op = "community", target = "9" },
    } do
      assert.matches(message, call(v, arguments).error)
    end
  end)
end)
