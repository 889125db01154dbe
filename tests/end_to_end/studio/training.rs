//! Training on stories that are sent to the server.

use serde_json::{Value, json};

use super::{Client, Reply, each};
use crate::user::{TALES, User};

fn train(client: &Client, fields: &[(&str, &str)], (name, content): (&str, &[u8])) -> Reply {
    let part = |name: &str| format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"");
    let fields = fields.iter().map(|(name, text)| format!("{}\r\n\r\n{text}\r\n", part(name)));
    let head =
        format!("{}{}; filename=\"{name}\"\r\n\r\n", String::from_iter(fields), part("file"));
    let body = [head.as_bytes(), content, b"\r\n--edge--\r\n"].concat();
    client.send_bytes("POST /api/training", "multipart/form-data; boundary=edge", &body).unwrap()
}

fn outcome(client: &Client) -> Value {
    client.awaits("/api/training", |it| it["training"]["state"] != "running")["training"].take()
}

#[test]
fn a_trained_model_is_offered_and_credits_its_file_by_name() {
    let user = User::new();
    let served = user.serve("");
    let client = &served.client;
    let text = b"Zo\xeb saw a crow. The crow had cheese.\n---\nThe hare slept. The tortoise won.";
    let file = ("../../My tales.txt", &text[..]);
    train(client, &[("plugin", "retrieval")], file).json();
    let error = outcome(client)["error"].take();
    assert!(error.as_str().unwrap().starts_with("My-tales.txt:1: the byte at offset 2"), "{error}");

    for id in ["my-tales-retrieval", "my-tales-retrieval-2"] {
        let fields = [("plugin", "retrieval"), ("encoding", "latin1"), ("separator", "---")];
        train(client, &fields, file).json();
        assert_eq!(outcome(client)["generator"], id);
    }
    let found = client.ask("POST /api/suggest", json!({ "after": "The hare slept." })).json();
    assert_eq!(found["suggestions"][0]["text"], "The tortoise won.");
    assert!(found["suggestions"][0]["source"]["story"].as_str().unwrap().starts_with("My-tales"));
    assert_eq!(user.list("data/studio-scratch"), [""; 0]);
}

#[test]
fn a_training_that_hangs_or_fails_holds_nothing_up_and_leaves_no_model() {
    let user = User::with_parrot();
    let served = user.serve("-g model");
    let (client, file) = (&served.client, ("tales.jsonl", TALES.as_bytes()));
    let parrot = |options| train(client, &[("plugin", "parrot"), ("options", options)], file);
    parrot(r#"{"then": "hang"}"#).json();
    client.awaits("/api/training", |it| it["training"]["progress"]["done"] == 5);
    parrot("{}").refuses(409, "being trained already");
    assert_eq!(client.ask("POST /api/suggest", json!({})).status, 200);
    client.ask("DELETE /api/training", Value::Null).json();
    assert_eq!(outcome(client)["state"], "cancelled");

    parrot(r#"{"then": "panic"}"#).json();
    assert!(outcome(client)["error"].as_str().unwrap().contains("saw the cat"));
    assert_eq!(each(&client.get("/api/generators").json()["generators"], "id"), json!(["model"]));

    for plugin in ["ipocl", "mine/libstoryloom_parrot.so"] {
        train(client, &[("plugin", plugin)], file).refuses(422, "`plugin` is one of");
    }
    parrot(r#"{"squawk": "x"}"#).refuses(422, "free text");
}
