-- Places, the roads between them, and an action for going along one. See docs/kits.md.
--
--   local map = require("travel").new { who = Person }
--   local mill, fair = map.Place.named "the mill", map.Place.named "the fair"
--   start { map.at(ada, mill), map.route { mill, fair } }

local travel = {}

---@class TravelOptions
---@field who Kind The kind of thing that can be somewhere.
---@field by? Kind The kind that can travel, if not all can.
---@field needs? fun(traveller: Variable, from: Variable, to: Variable): Formulas What else a journey needs.
---@field says? Templates How to tell a journey, with `{who}`, `{from}` and `{to}`.
---@field stays? Templates How to tell where someone is, with `{who}` and `{place}`.
---@field aims? Templates How to tell the goal of being somewhere, with the same.

---@class Map
---@field Place Kind
---@field Traveller Kind The kind that can travel.
---@field at Fact `at(who, place)`. Each is in one place.
---@field road Fact `road(from, to)`, one way.
---@field travel Action `travel(who, from, to)`, for constraints.
---@field route fun(places: Thing[]): Formula Roads both ways between each place and the next.
---@field together fun(place: Argument, ...: Argument): Formula Each of them is at the place.

--- Declares the kind `Place`, the facts `at` and `road`, and the action `travel`.
---@param options TravelOptions
---@return Map
function travel.new(options)
  assert(type(options) == "table", "write `travel.new { who = Person }`")
  check_keys(options, "travel.new", { "who", "by", "needs", "says", "stays", "aims" })
  assert(options.who, "travel.new needs `who`, the kind of thing that can be somewhere")

  local Place = kind "Place"
  local who, from, to = (options.by or options.who) "who", Place "from", Place "to"
  local at = fact "at" {
    options.who "who",
    Place "place",
    one = Place "place",
    says = options.stays or "{who} [be] at {place}",
    aims = options.aims or "{who} [get] to {place}",
  }
  local road = fact "road" { from, to }

  local journey = action "travel" {
    who,
    from,
    to,
    by = who,
    needs = { at(who, from), road(from, to), options.needs and options.needs(who, from, to) or {} },
    makes = at(who, to),
    says = options.says or { "{who} [go] to {to}", "{who} [set] out for {to}" },
  }

  local function route(places)
    local roads = {}
    for index = 2, #places do
      roads[index - 1] = { road(places[index - 1], places[index]), road(places[index], places[index - 1]) }
    end
    return all(roads)
  end

  local function together(place, ...)
    local present = {}
    for index, someone in ipairs { ... } do
      present[index] = at(someone, place)
    end
    return all(present)
  end

  return strict({
    Place = Place,
    Traveller = options.by or options.who,
    at = at,
    road = road,
    travel = journey,
    route = route,
    together = together,
  }, "the map")
end

return travel
