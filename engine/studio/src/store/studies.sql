-- A study has one link. Each set of its materials is a version, and a participant belongs to one.

CREATE TABLE IF NOT EXISTS studies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    link TEXT NOT NULL UNIQUE,
    -- The completion code, where the protocol gives none.
    code TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    -- The version that was last served.
    latest INTEGER REFERENCES versions ON DELETE SET NULL
) STRICT;

CREATE TABLE IF NOT EXISTS versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    study INTEGER NOT NULL REFERENCES studies,
    number INTEGER NOT NULL,
    -- All that is kept of those who did not consent.
    declined INTEGER NOT NULL DEFAULT 0,
    -- These three are JSON, and only `terms` ever changes.
    terms TEXT NOT NULL,
    generators TEXT NOT NULL,
    materials TEXT NOT NULL
) STRICT;

-- Each is a writer, even in a questionnaire, so that one deletion takes all that is theirs.
CREATE TABLE IF NOT EXISTS participants (
    writer INTEGER PRIMARY KEY REFERENCES writers ON DELETE CASCADE,
    version INTEGER NOT NULL REFERENCES versions,
    -- The secret that their browser holds.
    token TEXT NOT NULL UNIQUE,
    -- From their link, or empty.
    prolific_pid TEXT NOT NULL COLLATE NOCASE,
    study_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    preview INTEGER NOT NULL,
    -- Their condition or prompt, and its telling, each from 0.
    arm INTEGER NOT NULL,
    telling INTEGER NOT NULL,
    started REAL NOT NULL DEFAULT (unixepoch('subsec')),
    seen REAL NOT NULL DEFAULT (unixepoch('subsec')),
    -- The rest are set when they finish. `farewell` is JSON: their code and redirect.
    finished REAL,
    failed_checks INTEGER,
    inattentive INTEGER,
    farewell TEXT
) STRICT;
CREATE INDEX IF NOT EXISTS participants_by_version ON participants (version);
CREATE INDEX IF NOT EXISTS participants_by_id ON participants (prolific_pid);

-- A participant's questions in their order, from when they consent.
CREATE TABLE IF NOT EXISTS answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    is_check INTEGER NOT NULL,
    -- Which of their condition's pairs or of the checks, from 0.
    item INTEGER NOT NULL,
    choices INTEGER NOT NULL,
    choice INTEGER,
    answered REAL,
    PRIMARY KEY (participant, position)
) STRICT, WITHOUT ROWID;

-- A participant's requests for help that brought no suggestion.
CREATE TABLE IF NOT EXISTS misses (
    story TEXT NOT NULL REFERENCES stories ON DELETE CASCADE,
    created REAL NOT NULL DEFAULT (unixepoch('subsec')),
    generator TEXT NOT NULL,
    -- NULL if the generator had nothing to add.
    error TEXT
) STRICT;
CREATE INDEX IF NOT EXISTS misses_by_story ON misses (story);
