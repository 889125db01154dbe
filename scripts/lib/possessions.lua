-- Things that are carried, found, given and stolen, and the coins that buy them. See docs/kits.md.
--
--   local goods = require("possessions").new { map = map, coins = 5 }
--   local ring = goods.Item.named "silver ring"
--   start { goods.has(bram, ring), goods.for_sale(ring, 3), goods.hiring(mill), wants(ada, goods.has(ada, ring)) }

local kit = require "kit"

local possessions = {}

---@class PossessionsOptions: KitOptions
---@field coins? integer The most coins that anyone can hold, up to 20. Without it there is no money.

---@class Goods
---@field Item Kind
---@field has Fact `has(who, item)`. An item has one owner.
---@field lies Fact `lies(item, place)`, with no owner.
---@field take Action `take(who, item, place)`
---@field give Action `give(who, other, item, place)`
---@field steal Action `steal(who, other, item, place)`. The victim then wants it back.
---@field coins Number `coins(who)`
---@field price Number `price(item)`
---@field hiring Fact `hiring(place)`: there is paid work there.
---@field for_sale fun(item: Argument, price: integer): Formula Its owner will sell it for so many coins.
---@field work Action `work(who, place)`, for one coin.
---@field buy Action `buy(who, other, item, place)`

---@param base Kit
---@param goods Goods
---@param most integer
local function add_money(base, goods, most)
  local who, other, place, item = base.who, base.other, base.place, goods.Item "item"
  local coins = number "coins" { who, max = most, says = "{who} [have] {coins|coin}" }
  local price = number "price" { item, max = most, says = "{item} [cost] {price|coin}" }
  local unsold = fact "unsold" { item }
  local hiring = fact "hiring" { place, says = "there [be] work to be had at {place}" }

  goods.coins, goods.price, goods.hiring = coins, price, hiring
  function goods.for_sale(ware, amount)
    assert(amount ~= 0, "a price is at least one coin; what is free can be given, or left lying")
    return all { set(price(ware), amount), unsold(ware) }
  end

  goods.work = base.action "work" {
    who,
    place,
    by = who,
    needs = { base.map.at(who, place), hiring(place), less_than(coins(who), most) },
    makes = add(coins(who), 1),
    says = { "{who} [work] for a day at {place}", "{who} [earn] a day's wage at {place}" },
  }
  goods.buy = base.action "buy" {
    who,
    other,
    item,
    place,
    by = who,
    with = other,
    needs = { base.meet, goods.has(other, item), unsold(item), at_least(price(item), 1) },
    makes = { transfer(coins(who), coins(other), price(item)), goods.has(who, item), no(unsold(item)) },
    says = { "{who} [buy] {item} from {other}", "{who} [pay] {other} for {item}" },
  }
end

--- Declares the kind `Item`, the facts `has` and `lies`, and `take`, `give` and `steal`; with `coins`, also `work` and `buy`.
---@param options PossessionsOptions
---@return Goods
function possessions.new(options)
  local base = kit.begin("possessions", options, { "coins" }, { "take", "give", "steal", "work", "buy" })
  local Item = kind "Item"
  local who, other, place, item = base.who, base.other, base.place, Item "item"

  local has = fact "has" {
    who,
    item,
    one = who,
    says = "{who} [have] {item}",
    aims = { "{who} [have] {item}", "[get] {item} for {who}" },
    aims_not = { "{who} [be] rid of {item}", "[get] {item} away from {who}" },
  }
  local lies = fact "lies" { item, place, one = place, says = "{item} [lie|lay] at {place}" }

  local goods = { Item = Item, has = has, lies = lies }
  goods.take = base.action "take" {
    who,
    item,
    place,
    by = who,
    needs = { base.map.at(who, place), lies(item, place) },
    makes = { has(who, item), no(lies(item, place)) },
    says = { "{who} [take] {item}", "{who} [pick] up {item}" },
  }
  goods.give = base.action "give" {
    who,
    other,
    item,
    place,
    by = who,
    with = other,
    needs = { base.meet, has(who, item) },
    makes = has(other, item),
    says = { "{who} [give] {item} to {other}", "{who} [hand] {item} to {other}" },
  }
  goods.steal = base.action "steal" {
    who,
    other,
    item,
    place,
    by = who,
    needs = { base.meet, has(other, item) },
    makes = { has(who, item), wants(other, has(other, item)) },
    says = { "{who} [steal] {item} from {other}", "{who} [rob] {other} of {item}" },
    weight = 0.5,
  }
  if options.coins then
    add_money(base, goods, options.coins)
  end
  return strict(goods, "the possessions kit")
end

return possessions
