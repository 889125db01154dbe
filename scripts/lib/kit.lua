-- What the stock kits share, and a kit of your own can use. See docs/kits.md.

local kit = {}

---@class KitOptions
---@field map Map What `travel.new` returned.
---@field who? Kind The kind of character that takes part. The default is those who can travel.
---@field without? string[] The names of any of the kit's actions to leave out.

---@class Kit
---@field map Map
---@field Person Kind
---@field who Variable
---@field other Variable
---@field place Variable
---@field meet Formula `who` and `other` are two people at `place`.
---@field action fun(name: string): fun(declaration: ActionTable): Action As `action`, unless it is left out.
---@field happening fun(name: string): fun(declaration: HappeningTable): Action

--- Checks a kit's options, and gives the parts that every kit is built from.
---@param name string The kit's.
---@param options KitOptions
---@param keys string[] Its own options.
---@param actions string[] The names of all its actions and happenings.
---@return Kit
function kit.begin(name, options, keys, actions)
  assert(
    type(options) == "table" and options.map,
    name .. '.new needs `map`: first write `local map = require("travel").new { who = Person }`'
  )
  check_keys(options, name .. ".new", { "map", "who", "without", table.unpack(keys) })
  local without = options.without or {}
  local left_out = {}
  for _, action_name in ipairs(type(without) == "table" and without or { without }) do
    left_out[action_name] = true
  end
  check_keys(left_out, "`without` of " .. name .. ".new", actions)

  local function unless_left_out(declare)
    return function(action_name)
      return left_out[action_name] and function() end or declare(action_name)
    end
  end

  local map = options.map
  local Person = options.who or map.Traveller
  local who, other, place = Person "who", Person "other", map.Place "place"
  return {
    map = map,
    Person = Person,
    who = who,
    other = other,
    place = place,
    meet = all { map.together(place, who, other), different(who, other) },
    action = unless_left_out(action),
    happening = unless_left_out(happening),
  }
end

return kit
