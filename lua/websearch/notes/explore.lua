---Questions about the graph, answered as plain tables.

---@alias websearch.notes.Question { limit: integer, depth?: integer, pace: fun(note: integer) }

local explore = {}

---The edge of a tie that a walk along it follows, and which way that edge points.
local function step_along(tie)
  local edge = tie.outgoing or tie.incoming
  return edge.relation, tie.outgoing and "outgoing" or "incoming", edge.confidence
end

---A note's links to no note, each target once, as with edges.
local function unresolved_of(graph, note)
  local links, seen = {}, {}
  for _, link in ipairs(graph:unresolved(note)) do
    if not seen[link.target] then links[#links + 1] = link end
    seen[link.target] = true
  end
  return links
end

---{ name, count } for each key of `counts`, the most frequent first.
local function tallies(counts)
  local list = {}
  for name, count in pairs(counts) do
    list[#list + 1] = { name = name, count = count }
  end
  table.sort(list, function(a, b)
    return a.count > b.count or (a.count == b.count and a.name < b.name)
  end)
  return list
end

local function count(counts, name)
  counts[name] = (counts[name] or 0) + 1
end

---@param graph any
---@param options websearch.notes.Question
---@return table
function explore.schema(graph, options)
  local notes, communities = graph:size()
  local categories, relations, links = {}, {}, { active = 0, dangling = 0, tombstone = 0 }
  for note = 1, notes do
    count(categories, graph:note(note).category)
    for _, tie in ipairs(graph:ties(note)) do
      if tie.outgoing then
        count(relations, tie.outgoing.relation)
        count(links, "active")
      end
    end
    for _, link in ipairs(unresolved_of(graph, note)) do
      count(links, link.state)
    end
    options.pace(note)
  end
  return {
    notes = notes,
    communities = communities,
    edges = links,
    categories = tallies(categories),
    relations = tallies(relations),
  }
end

local function outgoing_first(ties)
  table.sort(ties, function(a, b)
    if (a.outgoing == nil) ~= (b.outgoing == nil) then
      return a.outgoing ~= nil
    end
    return a.note < b.note
  end)
  return ties
end

---@param graph any
---@param options websearch.notes.Question
---@param start integer
---@return table
function explore.neighbors(graph, options, start)
  local answer = {
    note = graph:note(start),
    neighbors = {},
    unresolved = unresolved_of(graph, start),
    truncated = false,
  }
  local queue, distances = { start }, { [start] = 0 }
  for _, note in ipairs(queue) do
    if distances[note] == (options.depth or 1) then
      break
    end
    local via = graph:note(note).id
    for _, tie in ipairs(outgoing_first(graph:ties(note))) do
      if not distances[tie.note] then
        if #answer.neighbors == options.limit then
          answer.truncated = true
          return answer
        end
        queue[#queue + 1], distances[tie.note] = tie.note, distances[note] + 1
        local neighbor = graph:note(tie.note)
        neighbor.via, neighbor.distance = via, distances[tie.note]
        neighbor.relation, neighbor.direction, neighbor.confidence = step_along(tie)
        answer.neighbors[#answer.neighbors + 1] = neighbor
      end
    end
  end
  return answer
end

---@param graph any
---@param options websearch.notes.Question
---@param from integer
---@param to integer
---@return table
function explore.path(graph, options, from, to)
  local notes, truncated = graph:shortest_path(from, to, options.depth or math.maxinteger)
  local hops = {}
  for i = 2, notes and #notes or 0 do
    local hop = { from = graph:note(notes[i - 1]).id, to = graph:note(notes[i]).id }
    for _, tie in ipairs(graph:ties(notes[i - 1])) do
      if tie.note == notes[i] then
        hop.relation, hop.direction, hop.confidence = step_along(tie)
      end
    end
    hops[i - 1] = hop
  end
  return { path_found = notes ~= nil, hops = hops, truncated = truncated }
end

---@param graph any
---@param options websearch.notes.Question
---@param note integer
---@return table
function explore.related(graph, options, note)
  local peers, related = graph:related(note, options.limit + 1), {}
  for i = 1, math.min(#peers, options.limit) do
    related[i] = graph:note(peers[i].note)
    related[i].score, related[i].signals = peers[i].score, peers[i].signals
  end
  return { note = graph:note(note), related = related, truncated = #peers > options.limit }
end

---@param graph any
---@param options websearch.notes.Question
---@param note integer
---@return table
function explore.community(graph, options, note)
  local described = graph:note(note)
  local size, cohesion, members = graph:community(described.community, options.limit)
  for i, member in ipairs(members) do
    members[i] = graph:note(member)
  end
  return {
    note = described,
    community_id = described.community,
    size = size,
    cohesion = cohesion,
    members = members,
    truncated = size > #members,
  }
end

local FINDINGS = {
  isolated = function(graph, finding)
    return (graph:note(finding.note))
  end,
  sparse = function(graph, finding)
    local exemplar = graph:note(finding.note)
    local size, cohesion = graph:community(exemplar.community, 0)
    return {
      community_id = exemplar.community,
      size = size,
      cohesion = cohesion,
      exemplar = exemplar.id,
    }
  end,
  bridge = function(graph, finding)
    local note = graph:note(finding.note)
    note.communities = math.floor(finding.score)
    return note
  end,
  surprising = function(graph, finding)
    local from, to = graph:note(finding.note), graph:note(finding.other)
    return { from = from.id, to = to.id, score = finding.score }
  end,
}

---@param graph any
---@param options websearch.notes.Question
---@return table
function explore.insights(graph, options)
  local answer = { totals = {}, truncated = false }
  for kind, describe in pairs(FINDINGS) do
    local findings, total = graph:insights(kind, options.limit)
    for i, finding in ipairs(findings) do
      findings[i] = describe(graph, finding)
    end
    answer[kind], answer.totals[kind] = findings, total
    answer.truncated = answer.truncated or total > #findings
  end
  return answer
end

return explore
