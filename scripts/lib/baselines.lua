-- Rows that take no skill. A metric on which one of them does well says little by itself.

local baselines = {}

---The true continuation: what a metric gives for the author's own text.
---@return Row
function baselines.truth()
  return {
    "true text",
    function(item)
      return item.truth
    end,
  }
end

---Says the last sentence of the context again.
---@param times? integer 1 by default
---@return Row
function baselines.last(times)
  return {
    "last sentence",
    function(item)
      local told = sentences(item.after)
      return (told[#told] or ""):rep(times or 1, " ")
    end,
  }
end

---Says sentences of a corpus, whatever the context.
---@param stories Stories
---@param times? integer 1 by default
---@return Row
function baselines.random(stories, times)
  local pool = {}
  for item in passages(stories, { count = 10000, context = 0 }) do
    pool[#pool + 1] = item.truth
  end
  return {
    "random sentence",
    function()
      local said = {}
      for index = 1, times or 1 do
        said[index] = pool[math.random(#pool)]
      end
      return table.concat(said, " ")
    end,
  }
end

---@param item Item
---@param merit fun(choice: string): number
---@return number[]
local function scores(item, merit)
  local all = { merit(item.truth or "") }
  for index, foil in ipairs(item.foils) do
    all[index + 1] = merit(foil)
  end
  return all
end

---Scores all choices alike, which gives the accuracy of chance exactly.
---@return Row
function baselines.chance()
  return {
    "chance",
    function(item)
      return scores(item, function()
        return 0
      end)
    end,
  }
end

---Scores a choice by the share of its words that the context has.
---@param side? "after"|"before" Which of the item's texts is the context; `after` by default
---@return Row
function baselines.overlap(side)
  return {
    side and ("shared words, " .. (side == "after" and "forward" or "reverse")) or "shared words",
    function(item)
      local known = {}
      for _, word in ipairs(words(item[side or "after"]:lower())) do
        known[word] = true
      end
      return scores(item, function(choice)
        local own, shared = words(choice:lower()), 0
        for _, word in ipairs(own) do
          shared = shared + (known[word] and 1 or 0)
        end
        return shared / math.max(#own, 1)
      end)
    end,
  }
end

---Gives every item the same state, from which a probe can only learn each label's commonest class.
---@return Row
function baselines.majority()
  return {
    "commonest class",
    function()
      return {}
    end,
  }
end

---Gives as an item's state how often its text has each word of some stories.
---@param stories Text[]
---@return Row
function baselines.bag_of_words(stories)
  local places, size = {}, 0
  for _, story in ipairs(stories) do
    for _, word in ipairs(words(story)) do
      if not places[word:lower()] and size < 2048 then
        size = size + 1
        places[word:lower()] = size
      end
    end
  end
  return {
    "bag of words",
    function(item)
      local counts = {}
      for place = 1, size do
        counts[place] = 0
      end
      for _, word in ipairs(words(item.after)) do
        local place = places[word:lower()]
        if place then
          counts[place] = counts[place] + 1
        end
      end
      return counts
    end,
  }
end

return baselines
