//! Who can reach what.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::{Value, json};

use super::Client;
use crate::user::User;

const AUTHORS: [&str; 18] = [
    "GET /",
    "GET /world",
    "GET /write",
    "GET /api/events",
    "GET /api/world",
    "GET /api/world/warnings",
    "POST /api/world/story",
    "POST /api/world/plan",
    "GET /api/stories",
    "POST /api/stories",
    "GET /api/stories/1",
    "PUT /api/stories/1",
    "DELETE /api/stories/1",
    "GET /api/stories/1/text",
    "POST /api/stories/1/help",
    "POST /api/training",
    "DELETE /api/training",
    "GET /api/training/plugins",
];

fn bearer(client: &Client, user: &User, file: &str) -> Client {
    client.with("authorization", &format!("Bearer {}", user.read(file).trim()))
}

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let user = User::new();
    let served = user.serve("fair.lua");
    let client = &served.client;
    assert!(served.link.starts_with("http://127.0.0.1:") && served.link.ends_with('/'));
    for host in ["rebound.example", "localhost.example", "127.0.0.1.example", "192.0.2.1"] {
        client.with("host", host).get("/write").refuses(403, "--public-url");
    }
    for origin in ["https://other.example", "null", "http://127.0.0.1:1", "http://localhost"] {
        let foreign = client.with("origin", origin);
        foreign.ask("POST /api/tell", json!({})).refuses(403, "Origin");
        foreign.get("/api/stories").refuses(403, "Origin");
    }
    let forwarded = client.with("host", "LOCALHOST:9000").with("origin", "http://localhost:9000");
    let page = forwarded.get("/write");
    assert_eq!(page.status, 200);
    assert!(page.header("content-security-policy").starts_with("default-src 'none'"));
    // A form on another site can send text without asking first.
    client.send_bytes("POST /api/stories", "text/plain", b"{}").unwrap().refuses(415, "json");
    for path in ["/assets/../Cargo.toml", "/assets/%2e%2e/build.rs", "/assets/write/page.html"] {
        assert_eq!(client.get(path).status, 404);
    }
}

#[test]
fn a_server_that_is_open_to_others_asks_for_a_token() {
    let user = User::new();
    let served = user.serve("fair.lua --require-token");
    let stranger = &served.client;
    let game = bearer(stranger, &user, "data/game-token");
    let guesser = stranger.with("authorization", "Bearer ").with("cookie", "storyloom=1");
    for line in AUTHORS {
        for client in [stranger, &game, &guesser] {
            assert_eq!(client.ask(line, Value::Null).status, 401, "{line}");
        }
    }
    stranger.ask("POST /api/tell", json!({})).refuses(401, "token");
    assert_eq!(stranger.get("/assets/common/design.css").status, 200);
    assert_eq!(game.ask("POST /api/tell", json!({})).status, 200);
    assert_eq!(bearer(stranger, &user, "data/author-token").get("/api/stories").status, 200);

    assert_eq!(stranger.get("/?token=wrong").status, 401);
    let welcome = stranger.get(served.link.strip_prefix(&stranger.site).unwrap());
    let (cookie, flags) = welcome.header("set-cookie").split_once(';').unwrap();
    assert!(welcome.header("location") == "/" && flags.contains("HttpOnly"));
    assert_eq!(stranger.with("cookie", &format!("a=b; {cookie}")).get("/write").status, 200);
}

#[test]
fn a_proxy_does_not_make_a_stranger_the_author() {
    let user = User::new();
    let served = user.serve("fair.lua");
    for header in ["x-forwarded-for", "forwarded", "via", "x-real-ip"] {
        assert_eq!(served.client.with(header, "192.0.2.1").get("/api/stories").status, 401);
    }
    let mut plain =
        TcpStream::connect(served.client.site.strip_prefix("http://").unwrap()).unwrap();
    plain.write_all(b"GET /api/stories HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    let mut answer = String::new();
    plain.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.0 401"), "{answer}");
}

#[test]
fn a_public_name_is_answered_to_and_needs_the_token() {
    let user = User::new();
    let served = user.serve("fair.lua --public-url https://Tales.example");
    let token = user.read("data/author-token");
    assert_eq!(served.link, format!("https://tales.example/?token={}", token.trim()));
    let mut running = served.running;
    running.says("Ctrl-C stops");
    let said = running.heard();
    let address = said.split("listening on ").nth(1).unwrap().split(',').next().unwrap();
    let local = Client::new(&format!("http://{address}"));
    assert_eq!(local.get("/api/stories").status, 401);

    let public = local.with("host", "tales.example").with("origin", "https://tales.example");
    assert_eq!(public.get("/api/stories").status, 401);
    assert_eq!(bearer(&public, &user, "data/author-token").get("/api/stories").status, 200);
    let welcome = public.get(&format!("/?token={}", token.trim()));
    assert!(welcome.header("set-cookie").ends_with("; Secure"));
}

#[test]
fn a_browser_game_that_is_let_in_reaches_only_the_game_api() {
    let user = User::new();
    let served = user.serve("fair.lua --allow-origin http://localhost:5173");
    let game = served.client.with("origin", "http://localhost:5173");
    let preflight = game.ask("OPTIONS /api/tell", Value::Null);
    assert!(preflight.header("access-control-allow-headers").contains("content-type"));
    let wrong = game.ask("POST /api/tell", json!({ "count": 0 }));
    for (reply, status) in
        [(preflight, 204), (game.ask("POST /api/tell", json!({})), 200), (wrong, 422)]
    {
        assert_eq!(reply.status, status);
        assert_eq!(reply.header("access-control-allow-origin"), "http://localhost:5173");
    }
    AUTHORS.iter().for_each(|line| game.ask(line, Value::Null).refuses(403, "only the game API"));
}

#[test]
fn no_request_can_name_something_to_load_or_set_free_text() {
    let user = User::with_parrot();
    user.run("train parrot tales.jsonl --out private").exits(0);
    let served = user.serve("-g model");
    let suggest = |json| served.client.ask("POST /api/suggest", json);
    for name in ["private", "./model", "parrot", "ipocl", user.path("model").to_str().unwrap()] {
        suggest(json!({ "generator": name })).refuses(422, "no such generator; there are model");
    }
    for field in ["world", "style", "plugin_dir"] {
        suggest(json!({ field: "fair.lua" })).refuses(422, "unknown field");
    }
    served.client.ask("POST /api/tell", json!({ "history": "fair.lua" })).refuses(422, "history");
    let help = format!("POST {}/help", served.client.new_story());
    for line in ["POST /api/suggest", "POST /api/tell", &help] {
        let options = json!({ "options": { "SQUAWK": "x" } });
        served.client.ask(line, options).refuses(422, "takes free text");
    }
}
