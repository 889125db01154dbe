//! Starting, stopping and being killed.

use std::{sync::atomic::Ordering::SeqCst, thread, time::Duration};

use serde_json::json;

use super::{crowd::Crowd, raters::Raters};
use crate::user::User;

#[test]
fn every_acknowledged_edit_and_rating_outlasts_kill_9() {
    let user = User::with_parrot();
    let served = user.serve("-g model --study believability");
    let author = served.author(&user);
    let crowd = Crowd {
        writers: 10,
        words: &["Ada", "walked", "on."],
        head_start: 5,
        pace: Duration::ZERO,
        asks_every: 3,
        choices: json!({}),
        helped: 0.into(),
    };
    let panel = Raters { count: 5, pace: Duration::ZERO, rated: 0.into() };
    let (raters, writers) = panel.rate(&author, || {
        crowd.write(&author, || {
            while crowd.helped.load(SeqCst) < 40 || panel.rated.load(SeqCst) < 60 {
                thread::sleep(Duration::from_millis(1));
            }
            served.running.kill();
        })
    });
    assert!(writers.iter().map(|writer| writer.saves.len()).sum::<usize>() >= 60);
    assert!(writers.iter().all(|it| it.refusals.is_empty() || it.suggestions.len() > 30));
    let served = user.serve("-g model");
    assert!(writers.iter().all(|writer| writer.lost_nothing(&served.author(&user))));
    assert!(raters.iter().all(|rater| rater.lost_nothing(&served.client)));
}

#[test]
fn a_second_server_is_told_what_is_taken_and_ctrl_c_frees_it() {
    let user = User::new();
    let served = user.serve("fair.lua");
    let port = served.client.site.rsplit(':').next().unwrap();
    user.run(&format!("serve --port {port} --data other")).exits(1).says("is in use; `--port`");
    user.run("serve --port 0 --data data").exits(1).says("another studio is using");
    let story = served.client.new_story();
    served.running.ctrl_c();
    served.running.finish().exits(130);
    assert!(!user.path("data/studio.sqlite-wal").exists());
    assert_eq!(user.serve("").client.get(&story).status, 200);
}

#[test]
fn a_service_manager_stops_it_cleanly() {
    let user = User::new();
    let served = user.serve("fair.lua");
    served.client.new_story();
    assert!(user.path("data/studio.sqlite-wal").exists());
    served.running.signal("TERM");
    assert_eq!(served.running.finish().signal, Some(15));
    assert!(!user.path("data/studio.sqlite-wal").exists());
}

#[test]
fn what_cannot_be_served_is_said_at_the_start() {
    let user = User::new();
    let serve = |arguments| user.run(&format!("serve --port 0 --data data {arguments}"));
    serve("missing.lua").exits(1).says("missing.lua");
    serve("fair.lua -g nothing").exits(1).says("no model's folder or plugin called `nothing`");
    serve("-g ipocl").exits(2).says("needs a WORLD");
    serve("--allow-origin '*'").exits(2).says("https://NAME");
    user.write("data/studio.sqlite", "These are my notes, and no database.");
    serve("").exits(1).says("studio.sqlite").says("not a database");
}
