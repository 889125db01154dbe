-- Weavers along a river, each of whom wants the next one's cloth. People, places, things and the
-- length of the story all grow with their number.

---@param weavers integer
---@param guests integer How many of them the endings ask about.
---@param broken? boolean Whether the last cloth is not for sale, so that there is no story.
return function(weavers, guests, broken)
  local Weaver = kind "Weaver"
  local who = Weaver "who"
  local map = require("travel").new { who = Weaver }
  local goods = require("possessions").new { map = map, coins = 3, without = { "take", "give", "steal" } }
  local cloth, place = goods.Item "cloth", map.Place "place"

  local loom = fact "loom" { who, place }
  local dyed = fact "dyed" { who, cloth }
  local dressed = fact "dressed" { who, says = "{who} [be] dressed for the fair" }
  local admires = fact "admires" { who, cloth, says = "{who} [admire] {cloth}" }
  local dye = action "dye" {
    who,
    cloth,
    by = who,
    needs = { goods.has(who, cloth), admires(who, cloth) },
    makes = dyed(who, cloth),
    says = "{who} [dye] {cloth}",
  }
  local sew = action "sew" {
    who,
    cloth,
    place,
    by = who,
    needs = { dyed(who, cloth), goods.has(who, cloth), loom(who, place), map.at(who, place) },
    makes = dressed(who),
    says = "{who} [sew] a coat of {cloth}",
  }

  local people, homes, cloths, facts, coats = {}, {}, {}, {}, {}
  for i = 1, weavers do
    people[i] = Weaver.named("Weaver" .. i) { pronoun = i % 2 == 0 and "he" or "she" }
    homes[i], cloths[i] = map.Place.named("Croft" .. i), goods.Item.named("Cloth" .. i)
  end
  for i, weaver in ipairs(people) do
    local after = i % weavers + 1
    coats[i] = i > 1 and i <= guests and dressed(weaver) or {}
    facts[i] = {
      { map.at(weaver, homes[i]), loom(weaver, homes[i]), goods.hiring(homes[i]) },
      { map.route { homes[i], homes[after] }, goods.has(weaver, cloths[i]) },
      broken and i == weavers and {} or goods.for_sale(cloths[i], 1 + i % 2),
      { admires(weaver, cloths[after]), wants(weaver, dressed(weaver)) },
    }
  end
  start(facts)
  player(people[1])

  ending "fair" { guests == weavers and every(who) { dressed(who) } or { dressed(people[1]), all(coats) } }
  ending "savings" { at_least(goods.coins(people[1]), 3), all(coats) }

  test "cloth is dyed before it is sewn" { before = { dye, sew } }
  test "the last guest has a coat" { finally = dressed(people[guests]) }
end
