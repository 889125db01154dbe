-- Cuts a planner's stories into items, and keeps what is tested out of what is trained on.

local plots = {}

---The same for two stories if they have the same steps, in whatever order.
---@param story { steps: Step[]|false }
---@return string
function plots.key(story)
  local steps = {}
  for index, step in ipairs(story.steps or {}) do
    steps[index] = step.action .. "\t" .. table.concat(step.args, "\t")
  end
  table.sort(steps)
  return table.concat(steps, "\n")
end

---A story, up to the end of a sentence that tells an event.
---@class Cut
---@field after string The text so far
---@field rest string The text to come
---@field history Step[] The steps so far
---@field facts string[] All that is then true

---Each place where a story can be cut after an event, with more events to come.
---@param place World
---@param story Text
---@return Cut[]
function plots.cuts(place, story)
  local read = read_back(place, story)
  local steps, texts, cuts, told = read.steps or {}, {}, {}, 0
  local facts = states(place, steps)
  for index, sentence in ipairs(read.sentences or {}) do
    texts[index] = sentence.text
  end
  for index, sentence in ipairs(read.sentences or {}) do
    local last = math.max(told, table.unpack(sentence.steps))
    if told < last and last < #steps then
      cuts[#cuts + 1] = {
        after = table.concat(texts, " ", 1, index),
        rest = table.concat(texts, " ", index + 1),
        history = { table.unpack(steps, 1, last) },
        facts = facts[last],
      }
    end
    told = last
  end
  return cuts
end

---Holds out some of the states that stories are in after their first few steps.
---
---Each item is the opening of a story that leads to such a state. No story that is left to train on
---passes through one of those states, or has the plot of one of those stories.
---@param place World
---@param stories Drawn[]
---@param how { steps: integer, count: integer } An opening's steps, and the most items
---@return string[] training
---@return GivenItem[] items
function plots.hold_out(place, stories, how)
  local numbers, count = {}, 0
  ---@param facts string[]
  local function state(facts)
    local key = table.concat(facts, "\n")
    if not numbers[key] then
      count = count + 1
      numbers[key] = count
    end
    return numbers[key]
  end

  local passed, openings, reached = {}, {}, {}
  for index, story in ipairs(stories) do
    passed[index] = {}
    for step, facts in ipairs(states(place, story.steps or {})) do
      passed[index][step] = state(facts)
    end
    for _, cut in ipairs(plots.cuts(place, story)) do
      if not openings[index] and #cut.history >= how.steps then
        local number = state(cut.facts)
        openings[index] = { id = index, story = number, after = cut.after, history = cut.history, truth = cut.rest }
        reached[number] = (reached[number] or 0) + 1
      end
    end
  end

  -- Holding out a state costs all its stories, and two in three are to be left. The rarest states
  -- come first, since they give the most different openings for that.
  local candidates = {}
  for _, item in pairs(openings) do
    candidates[#candidates + 1] = item
  end
  table.sort(candidates, function(a, b)
    return reached[a.story] < reached[b.story]
  end)
  local items, held_states, held_plots, spare = {}, {}, {}, #stories / 3
  for _, item in ipairs(candidates) do
    if #items < how.count and (held_states[item.story] or reached[item.story] <= spare) then
      spare = spare - (held_states[item.story] and 0 or reached[item.story])
      items[#items + 1], held_states[item.story], held_plots[plots.key(stories[item.id])] = item, true, true
    end
  end

  local training = {}
  for index, story in ipairs(stories) do
    local is_held = held_plots[plots.key(story)]
    for _, number in ipairs(passed[index]) do
      is_held = is_held or held_states[number]
    end
    training[#training + 1] = not is_held and story.text or nil
  end
  if #items == 0 or #training == 0 then
    error(("these stories have too few different openings of %d steps to hold one out"):format(how.steps), 2)
  end
  return training, items
end

return plots
