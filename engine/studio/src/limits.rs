//! Every limit on size, rate and time. docs/api.md states them.

use std::time::Duration;

use crate::guard::Rate;

pub const CONNECTIONS: usize = 2000;
pub const BODY_BYTES: usize = 2 << 20;
pub const UPLOAD_BYTES: usize = 256 << 20;
pub const UPLOAD_FILES: usize = 1000;

pub const STORY_CHARACTERS: usize = 200_000;
pub const STORY_RUNS: usize = 20_000;
pub const TITLE_CHARACTERS: usize = 200;
pub const STORIES_A_WRITER: usize = 10_000;
pub const SUGGESTIONS_A_STORY: usize = 5000;
/// How many suggestions one story may be waiting for from one generator.
pub const AWAITED: usize = 8;

/// In one version of a study.
pub const PARTICIPANTS: usize = 10_000;
pub const ID_CHARACTERS: usize = 100;

/// Of stories or suggestions in one request.
pub const COUNT: usize = 100;
pub const SENTENCES: usize = 1000;
pub const OPTIONS: usize = 100;
pub const CONSTRAINTS: usize = 100;
/// How many requests may be at one generator, running or waiting.
pub const QUEUE: usize = 256;
pub const GAMES: usize = 1000;
/// A game that gets no request for so long is forgotten.
pub const IDLE_GAME: Duration = Duration::from_secs(3600);

/// From one address, which may be a whole classroom's.
pub const REQUESTS: Rate = Rate { each_second: 1000, burst: 2000 };
/// For one participant's visit.
pub const VISITING: Rate = Rate { each_second: 20, burst: 200 };
/// For one story.
pub const SUGGESTIONS: Rate = Rate { each_second: 2, burst: 30 };
/// Of those who consent, and again of those who decline, at one study.
pub const ARRIVALS: Rate = Rate { each_second: 10, burst: 1000 };
/// With one participant's id.
pub const CLAIMS: Rate = Rate { each_second: 1, burst: 20 };

/// After so long with no answer, save or request, a participant has dropped out.
pub const AWAY: Duration = Duration::from_secs(30 * 60);
/// For a generator, unless the settings have a time limit.
pub const GENERATING: Duration = Duration::from_secs(30);
/// For a request's headers to arrive, and again for its JSON.
pub const SENDING: Duration = Duration::from_secs(30);
pub const UPLOADING: Duration = Duration::from_secs(600);
