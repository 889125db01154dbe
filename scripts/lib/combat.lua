-- Wounds, death, healing and revenge. The dead take part in no action of the world. See docs/kits.md.
--
--   local fight = require("combat").new { map = map, goods = goods }
--   start { wants(ada, fight.dead(wolf)), fight.kin(cub, wolf) }

local kit = require "kit"

local combat = {}

---@class CombatOptions: KitOptions
---@field wounds? integer How many blows come before the one that kills: 1 by default.
---@field goods? Goods With this there are weapons, and the dead can be looted.
---@field avenges? Fact A fact of two characters, whose first avenges the second. The default is a new one, `kin`.

---@class Combat
---@field dead Fact `dead(who)`
---@field wounds Number `wounds(who)`
---@field kin Fact `kin(who, other)`: the first avenges the second.
---@field healer Fact `healer(who)`
---@field strike Action `strike(who, other, place)`. The victim then wants the attacker dead.
---@field kill Action `kill(who, other, place)`, of one who is wounded to the limit.
---@field heal Action `heal(who, other, place)`
---@field loot Action `loot(who, other, item, place)`, of one who is dead.
---@field Weapon Kind A kind of item.
---@field slay Action `slay(who, other, weapon, place)`, at one blow.

--- Declares `dead`, `wounds`, `kin` and `healer`, and `strike`, `kill` and `heal`; with `goods`, also `Weapon`, `slay` and `loot`.
---@param options CombatOptions
---@return Combat
function combat.new(options)
  local base = kit.begin(
    "combat",
    options,
    { "wounds", "goods", "avenges" },
    { "strike", "kill", "slay", "loot", "heal" }
  )
  local who, other, place, goods, most = base.who, base.other, base.place, options.goods, options.wounds or 1

  local dead = fact "dead" {
    who,
    says = "{who} [be] dead",
    says_not = "{who} [be] alive",
    aims = { "[be] rid of {who}", "[make] an end of {who}" },
  }
  local wounds = number "wounds" { who, max = most, says = "{who} [have] {wounds|wound}" }
  local kin = options.avenges or fact "kin" { who, other, says = "{who} [be] kin to {other}" }
  local healer = fact "healer" { who, says = "{who} [know] the art of healing" }
  able(who) { no(dead(who)) }

  local avenger = base.Person "avenger"
  local death = {
    dead(other),
    every(avenger) { when(kin(avenger, other), different(avenger, who)) { wants(avenger, dead(who)) } },
  }
  local fight = { dead = dead, wounds = wounds, kin = kin, healer = healer }
  if goods then
    local item = goods.Item "item"
    fight.loot = base.action "loot" {
      who,
      other,
      item,
      place,
      by = who,
      needs = { base.meet, dead(other), goods.has(other, item) },
      makes = goods.has(who, item),
      says = "{who} [take] {item} from {other's} body",
    }
    fight.Weapon = kind "Weapon" { is = goods.Item }
    local weapon = fight.Weapon "weapon"
    fight.slay = base.action "slay" {
      who,
      other,
      weapon,
      place,
      by = who,
      with = other,
      needs = { base.meet, goods.has(who, weapon) },
      makes = death,
      says = { "{who} [slay] {other} with {weapon}", "{who} [cut] {other} down with {weapon}" },
    }
  end

  fight.strike = base.action "strike" {
    who,
    other,
    place,
    by = who,
    with = other,
    needs = { base.meet, less_than(wounds(other), most) },
    makes = { add(wounds(other), 1), wants(other, dead(who)) },
    says = { "{who} [strike] {other}", "{who} [wound] {other}" },
  }
  fight.kill = base.action "kill" {
    who,
    other,
    place,
    by = who,
    with = other,
    needs = { base.meet, at_least(wounds(other), most) },
    makes = death,
    says = { "{who} [kill] {other}", "{who} [deal] {other} a mortal blow" },
  }
  fight.heal = base.action "heal" {
    who,
    other,
    place,
    by = who,
    with = other,
    needs = { base.meet, healer(who), at_least(wounds(other), 1) },
    makes = subtract(wounds(other), 1),
    says = { "{who} [tend] {other}", "{who} [dress] {other's} wound" },
  }
  return strict(fight, "the combat kit")
end

return combat
