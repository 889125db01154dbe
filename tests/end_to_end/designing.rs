//! A designer's worlds: `new`, the kits, numbers and several endings, from `tell` to `check`.

use serde_json::{Value, json};

use crate::user::{User, example, steps};

const GAMES: &str = include_str!("../../docs/games.md");
const KITS: &str = include_str!("../../docs/kits.md");

const TOWN: &str = r#"local Person = kind "Person"
local map = require("travel").new { who = Person }
local goods = require("possessions").new { map = map, coins = 3, without = "steal" }
local fight = require("combat").new { map = map, goods = goods }
local love = require("courtship").new { map = map, goods = goods }
local rule = require("command").new { map = map, goods = goods }
local ada, bram = Person.named "Ada" { pronoun = "she" }, Person.named "Bram" { pronoun = "he" }
local cy, hall, yard = Person.named "Cy" { pronoun = "he" }, map.Place.named "the hall", map.Place.named "the yard"
local crown, axe = goods.Item.named "crown", fight.Weapon.named "axe"
start { map.route { hall, yard }, map.together(hall, ada, bram), map.at(cy, yard) }
"#;

/// A user whose `world.lua` is the manual's example with some changes.
fn docks(changes: &[(&str, &str)]) -> User {
    let (user, mut world) = (User::new(), example(GAMES, "Worlds for games").to_owned());
    for (old, new) in changes {
        assert!(world.contains(old), "{old}");
        world = world.replace(old, new);
    }
    user.write("world.lua", world);
    user
}

/// Tells a story, and sees that its prose is read back as a story.
fn told(user: &User, flags: &str) -> Value {
    let story = user.run(&format!("tell world.lua --json {flags}")).exits(0).record();
    user.write("story.txt", story["text"].as_str().unwrap());
    user.run("check world.lua --story story.txt").exits(0);
    story
}

fn actions(story: &Value) -> String {
    let steps = story["steps"].as_array().unwrap().iter();
    Vec::from_iter(steps.map(|it| it["action"].as_str().unwrap())).join(" ")
}

#[test]
fn the_best_ending_is_told_with_its_numbers_tags_and_closing_words() {
    let story = told(&docks(&[]), "--set shortest=true");
    assert_eq!(steps(&story), ["haul, Ada", "haul, Ada", "walk, Ada, the inn", "dine, Ada"]);
    assert_eq!(story["ending"], "supper");
    assert_eq!(story["steps"][3]["tags"], json!({"animation": "eat", "voice": "Ada/thanks"}));
    assert_eq!(story["steps"][3]["things"], json!({"Ada": {"portrait": "ada.png"}}));
    let text = story["text"].as_str().unwrap();
    for words in [
        "had three coins",
        "hauled nets",
        "wearily hauled",
        "with no coins to spare",
        "Ada slept soundly",
    ] {
        assert!(text.contains(words), "{text}");
    }
    let link = json!({"from": 1, "to": 3, "fact": "(>= (gold Ada) 3)"});
    assert!(story["links"].as_array().unwrap().contains(&link), "{story}");
    assert!(!story.to_string().contains("gold>="));
}

#[test]
fn another_ending_is_told_when_it_is_named_or_the_better_is_out_of_reach() {
    let user = docks(&[]);
    let story = told(&user, "--ending Savings");
    assert_eq!(
        (&*actions(&story), &story["tags"]),
        ("haul haul haul haul", &json!({"music": "bells"}))
    );
    assert!(story["text"].as_str().unwrap().contains("had five coins"), "{story}");
    let barred = user.run("tell world.lua --json --never '(> (gold \"the cook\") 0)'").exits(0);
    assert_eq!(barred.says("the ending `supper` cannot be reached").record()["ending"], "savings");
    user.run("tell world.lua --ending super").exits(1).says("did you mean `supper`?");

    let all = user
        .run("tell world.lua --json --count 50 --length ..4")
        .exits(0)
        .says("only 2 of 50")
        .records();
    assert_eq!(Vec::from_iter(all.iter().map(|it| &it["ending"])), ["supper", "savings"]);
}

#[test]
fn an_ending_that_is_slow_to_rule_out_does_not_take_all_the_time() {
    let user = User::new();
    // Flips come in pairs, so no search short of a complete one shows that one alone is never on.
    let world = "local Lamp = kind 'Lamp' local a, b = Lamp 'a', Lamp 'b'
        local on, first = fact 'on' { a }, Lamp.named 'L0'
        for n = 1, 30 do Lamp.named('L' .. n) end
        local function flip(x) return { when(on(x)) { no(on(x)) }, when(no(on(x))) { on(x) } } end
        happening 'flip' { a, b, needs = different(a, b), makes = { flip(a), flip(b) } }
        ending 'odd' { on(first), every(a) { either { same(a, first), no(on(a)) } } }
        ending 'even' { on(first) }";
    user.write("world.lua", world);
    let story =
        user.run("tell world.lua --json --time-limit 3600").exits(0).says("short search").record();
    assert_eq!(story["ending"], "even");
}

#[test]
fn endings_that_can_never_come_are_warned_of_and_explained_in_numbers() {
    let user = docks(&[("gold(cook), 3), fed(who)", "gold(cook), 3)")]);
    user.run("check world.lua").says("the ending `supper` can never come: it needs");
    let user = docks(&[("makes = add(gold(who), 1), ", "")]);
    for command in ["tell world.lua", "quest world.lua", "suggest --world world.lua"] {
        let refusal = user.run(command).exits(3).says("the ending `supper` needs");
        refusal
            .says("the ending `savings` needs \"Ada has five coins\"")
            .says("\"Ada has at least three coins\"");
    }
}

#[test]
fn the_kits_combine_and_give_their_characters_motives() {
    let user = User::new();
    user.write("world.lua", example(KITS, "Kits"));
    assert_eq!(
        actions(&told(&user, "--set shortest=true")),
        "work work travel buy travel present marry"
    );
    for (rest, expected) in [
        ("start { goods.has(bram, crown), wants(ada, goods.has(ada, crown)) } ending { goods.has(ada, crown) }", "strike kill loot"),
        ("start { goods.has(ada, axe), wants(ada, fight.dead(bram)), fight.kin(cy, bram) } ending { fight.dead(ada), fight.dead(bram) }", "slay travel strike kill"),
        ("start { love.fancies(ada, bram), love.fancies(bram, ada) } ending { love.married(ada, bram) }", "fall in love woo woo marry"),
        ("start { fight.healer(ada), set(fight.wounds(bram), 1), wants(ada, exactly(fight.wounds(bram), 0)) } ending { at_most(fight.wounds(bram), 0) }", "heal"),
        (
            "start { rule.mercenary(bram), set(goods.coins(ada), 1), goods.lies(crown, yard) }
             start { wants(ada, fight.dead(bram)), goods.lies(axe, yard) } never { map.travel(ada), fight.strike }
             ending { fight.dead(bram) }",
            "hire order travel take travel give slay",
        ),
    ] {
        user.write("world.lua", format!("{TOWN}{rest}"));
        assert_eq!(actions(&told(&user, "--set shortest=true")), expected);
    }
}

#[test]
fn new_writes_a_world_that_tells_several_stories_and_overwrites_nothing() {
    let user = User::new();
    user.write(".luarc.json", "{}");
    user.run("new world").exits(0).prints("storyloom tell world.lua").says("workspace.library");
    assert_eq!(user.read(".luarc.json"), "{}");
    assert!(user.read(".storyloom/types/world.lua").contains("function number"));
    assert_eq!(told(&user, "")["ending"], "honest");
    assert_eq!(told(&user, "--ending thief")["ending"], "thief");
    assert_eq!(user.run("tell world.lua --json --count 5").exits(0).records().len(), 5);
    assert_eq!(user.run("check world.lua --json").exits(0).record()["warnings"], json!([]));

    user.write("world.lua", "mine");
    user.run("new world.lua").exits(1).says("already exists");
    assert_eq!(user.read("world.lua"), "mine");
    user.run("new games/v1.2").exits(0);
    assert_eq!(user.list("games"), [".luarc.json", ".storyloom", "v1.2.lua"]);

    user.run("new job --from hiest").exits(1).says("did you mean `heist`?");
    user.run("new job --from Heist").exits(0);
    assert_eq!(user.read("job.lua"), include_str!("../../worlds/heist.lua"));
}

#[test]
fn check_passes_over_unused_parts_of_a_kit_and_moves_that_only_the_player_has_a_use_for() {
    let user = User::new();
    let warnings = |rest: &str| {
        let world = "local Person = kind 'Person' local who, ada = Person 'who', Person.named 'Ada'
            local map = require('travel').new { who = Person }
            local goods = require('possessions').new { map = map, coins = 2 }
            local hall, yard, key = map.Place.named 'hall', map.Place.named 'yard', goods.Item.named 'key'
            start { map.at(ada, hall), goods.lies(key, hall), wants(ada, goods.has(ada, key)) }
            action 'hum' { who, by = who, makes = goods.lies(key, yard), needs = no(map.at(who, yard)) }
            goods.take { needs = no(goods.lies(key, yard)) } ending { goods.has(ada, key) }";
        user.write("world.lua", format!("{world} {rest}"));
        let found = user.run("check world.lua --json").exits(0).record();
        let found = found["warnings"].as_array().unwrap().iter();
        Vec::from_iter(
            found.map(|it| it["message"].as_str().unwrap().split('`').nth(1).unwrap().to_owned()),
        )
    };
    assert_eq!(warnings(""), ["travel", "hum"]);
    assert_eq!(warnings("player(ada)"), ["travel"]);
}

#[test]
fn play_tells_the_buyers_purse_at_the_start_and_after_a_purchase_but_not_the_sellers() {
    let played = crate::playing::typing(&User::new(), "play heist", "market\nonion\n").exits(0);
    assert_eq!(played.out.matches("three guilders").count(), 1, "{played:?}");
    let played = played.prints("In the winter of 1637").prints("had two guilders");
    assert!(!played.out.contains("one guilder"), "{played:?}");
}

#[test]
fn look_leaves_out_a_number_between_two_things_until_it_has_moved() {
    let user = User::new();
    user.run("new world").exits(0);
    let lines = r#"{"do": "look"}
        {"do": "set", "facts": ["(= (trust Wren \"the witch\") 1)"]}
        {"do": "look"}"#;
    let replies = crate::playing::typing(&user, "play world.lua --json", lines).records();
    assert_eq!(replies[1]["numbers"], json!(["coins(Wren) = 1"]));
    assert_eq!(replies[3]["numbers"], json!(["coins(Wren) = 1", "trust(Wren, the witch) = 1"]));
}
