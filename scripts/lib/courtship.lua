-- Falling in love, wooing and marrying. Whoever comes to love someone wants to marry them. See docs/kits.md.
--
--   local love = require("courtship").new { map = map }
--   start { love.pines(bram, ada), love.fancies(ada, bram) }
--   ending { love.married(ada, bram) }

local kit = require "kit"

local courtship = {}

---@class CourtshipOptions: KitOptions
---@field wooing? integer How often someone must be wooed to be won: 2 by default.
---@field goods? Goods With this, a gift that is admired wins a heart at once.

---@class Courtship
---@field fancies Fact `fancies(who, other)`: the first could come to love the second. Nobody else is won.
---@field loves Fact `loves(who, other)`
---@field fondness Number `fondness(who, other)`: how far the second has come in wooing the first.
---@field married Fact `married(who, other)`, which holds both ways.
---@field wed Fact `wed(who)`: married to anyone.
---@field admires Fact `admires(who, item)`
---@field pines fun(who: Argument, other: Argument): Formula The first loves the second, and wants to marry.
---@field couple fun(who: Argument, other: Argument): Formula The two are married.
---@field fall Action `fall(who, other, place)`, the happening `fall in love`.
---@field woo Action `woo(who, other, place)`
---@field present Action `present(who, other, item, place)`
---@field marry Action `marry(who, other, place)`, by both.

--- Declares `fancies`, `loves`, `fondness` and `married`, and `fall in love`, `woo` and `marry`; with `goods`, also `present`.
---@param options CourtshipOptions
---@return Courtship
function courtship.new(options)
  local base = kit.begin("courtship", options, { "wooing", "goods" }, { "fall in love", "woo", "present", "marry" })
  local who, other, place, goods, most = base.who, base.other, base.place, options.goods, options.wooing or 2

  local fancies = fact "fancies" { who, other }
  local loves = fact "loves" { who, other, says = "{who} [love] {other}", aims = "[win] {who's} heart for {other}" }
  local fondness = number "fondness" { who, other, max = most }
  local wed = fact "wed" { who }
  local married = fact "married" {
    who,
    other,
    says = "{who} [be] married to {other}",
    aims = { "{who} [marry] {other}", "{other} [marry] {who}", "[see] {who} married to {other}" },
  }

  local love = { fancies = fancies, loves = loves, fondness = fondness, married = married, wed = wed }
  function love.pines(lover, beloved)
    return all { loves(lover, beloved), wants(lover, married(lover, beloved)) }
  end
  function love.couple(one, another)
    return all { married(one, another), married(another, one), wed(one), wed(another) }
  end

  -- One who is already loved has to be won, and does not just fall.
  love.fall = base.happening "fall in love" {
    who,
    other,
    place,
    with = { who, other },
    needs = { base.meet, fancies(who, other), no(loves(who, other)), no(loves(other, who)) },
    makes = love.pines(who, other),
    says = { "{who} [fall] in love with {other}", "{who} [lose] {who's} heart to {other}" },
  }
  local may_be_won = { base.meet, loves(who, other), fancies(other, who), no(loves(other, who)) }
  love.woo = base.action "woo" {
    who,
    other,
    place,
    by = who,
    with = other,
    needs = may_be_won,
    makes = { add(fondness(other, who), 1), when(at_least(fondness(other, who), most - 1)) { love.pines(other, who) } },
    says = { "{who} [woo] {other}", "{who} [pay] court to {other}" },
  }
  if goods then
    local item = goods.Item "item"
    love.admires = fact "admires" { who, item, says = "{who} [admire] {item}" }
    love.present = base.action "present" {
      who,
      other,
      item,
      place,
      by = who,
      with = other,
      needs = { may_be_won, goods.has(who, item), love.admires(other, item) },
      makes = { goods.has(other, item), love.pines(other, who) },
      says = { "{who} [present] {other} with {item}", "{who} [win] {other's} heart with {item}" },
    }
  end
  love.marry = base.action "marry" {
    who,
    other,
    place,
    by = { who, other },
    needs = { base.meet, loves(who, other), loves(other, who), no(wed(who)), no(wed(other)) },
    makes = love.couple(who, other),
    says = { "{who} [marry] {other} at {place}", "{who} and {other} [be] married at {place}" },
  }
  return strict(love, "the courtship kit")
end

return courtship
