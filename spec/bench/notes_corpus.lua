-- A seeded folder of linked notes of about 2 KB, with words as unevenly frequent as a language's.
local files = require "spec.support.files"

local VOCABULARY, NOTES_PER_TOPIC = 50000, 50
local COMMONEST = { "the", "of", "and", "to", "a", "in", "is", "that", "for", "it" }
local SYLLABLES = {}
for consonant in ("bdfgklmnprstvz"):gmatch "." do
  for vowel in ("aeiou"):gmatch "." do SYLLABLES[#SYLLABLES + 1] = consonant .. vowel end
end

local corpus = {}

-- The word that is `rank`th most frequent.
function corpus.word(rank)
  if COMMONEST[rank] then return COMMONEST[rank] end
  local word = "n"
  while rank > 0 do
    word, rank = SYLLABLES[rank % #SYLLABLES + 1] .. word, rank // #SYLLABLES
  end
  return word
end

-- Zipf's law: a word's frequency is inversely proportional to its rank.
local function phrase(length)
  local words = {}
  for i = 1, length do words[i] = corpus.word(math.floor(VOCABULARY ^ math.random())) end
  return table.concat(words, " ")
end

local function name_of(number) return corpus.word(1000 + number) .. "-" .. corpus.word(number) end

function corpus.link_to(number) return "[[" .. name_of(number) .. "]]" end

-- Most links stay within the note's topic.
local function link_from(number, count)
  local topic_start = (number - 1) // NOTES_PER_TOPIC * NOTES_PER_TOPIC
  local near = math.min(count, topic_start + math.random(NOTES_PER_TOPIC))
  return corpus.link_to(math.random() < 0.8 and near or math.random(count))
end

function corpus.write(folder, count)
  math.randomseed(count)
  for number = 1, count do
    local lines = {
      ("---\ntags: [%s]\nupdated: 2026-%02d-%02d\n---\n# %s\n")
        :format(phrase(1), math.random(12), math.random(28), phrase(4)),
    }
    for i = 2, 6 do
      lines[i] = ("%s. %s %s.\n"):format(phrase(40), link_from(number, count), phrase(30))
    end
    local path = ("%s/topic%d/%s.md"):format(folder, number // NOTES_PER_TOPIC, name_of(number))
    files.write(path, table.concat(lines, "\n"))
  end
end

return corpus
