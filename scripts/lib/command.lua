-- Masters, servants and orders. The planner chooses what is ordered, and the servant then wants it. See docs/kits.md.
--
--   local rule = require("command").new { map = map }
--   start { rule.serves(page, queen) }

local kit = require "kit"

local command = {}

---@class CommandOptions: KitOptions
---@field goods? Goods If these have coins, service can be bought.
---@field wage? integer The coins that hiring costs: 1 by default.

---@class Command
---@field serves Fact `serves(who, other)`. A servant has one master.
---@field order Action `order(who, other, task, place)`, to a servant.
---@field reveres Fact `reveres(who, other)`: the first would serve the second, if asked.
---@field enlist Action `enlist(who, other, place)`, of one who reveres the asker.
---@field mercenary Fact `mercenary(who)`: would serve anyone who pays.
---@field hire Action `hire(who, other, place)`

--- Declares `serves` and `reveres`, and `order` and `enlist`; with coins, also `mercenary` and `hire`.
---@param options CommandOptions
---@return Command
function command.new(options)
  local base = kit.begin("command", options, { "goods", "wage" }, { "order", "enlist", "hire" })
  local who, other, place, task = base.who, base.other, base.place, goal "task"

  local serves = fact "serves" {
    who,
    other,
    one = other,
    says = "{who} [serve] {other}",
    aims = { "{who} [serve] {other}", "{other} [have] {who} for a servant" },
  }
  local reveres = fact "reveres" { who, other, says = "{who} [revere] {other}" }

  local rule = { serves = serves, reveres = reveres }
  rule.order = base.action "order" {
    who,
    other,
    task,
    place,
    by = who,
    with = other,
    needs = { base.meet, serves(other, who), no(task) },
    makes = { wants(other, task), delegated(who, task, other) },
    says = { "{who} [order] {other} to {task}", "{who} [command] {other} to {task}" },
  }
  rule.enlist = base.action "enlist" {
    who,
    other,
    place,
    by = who,
    with = other,
    needs = { base.meet, reveres(other, who), no(serves(other, who)) },
    makes = serves(other, who),
    says = { "{who} [take] {other} into service", "{who} [swear] {other} to service" },
  }
  local coins = options.goods and rawget(options.goods, "coins")
  if coins then
    rule.mercenary = fact "mercenary" { who, says = "{who} [be] for hire" }
    rule.hire = base.action "hire" {
      who,
      other,
      place,
      by = who,
      with = other,
      needs = { base.meet, rule.mercenary(other), no(serves(other, who)) },
      makes = { transfer(coins(who), coins(other), options.wage or 1), serves(other, who) },
      says = { "{who} [hire] {other}", "{who} [buy] {other's} loyalty" },
    }
  end
  return strict(rule, "the command kit")
end

return command
