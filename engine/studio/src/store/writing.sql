-- Times are seconds since 1970. Deleting a writer deletes all that they wrote.

CREATE TABLE IF NOT EXISTS writers (
    id INTEGER PRIMARY KEY AUTOINCREMENT
) STRICT;

-- The author.
INSERT OR IGNORE INTO writers VALUES (1);

CREATE TABLE IF NOT EXISTS stories (
    id TEXT PRIMARY KEY,
    writer INTEGER NOT NULL REFERENCES writers ON DELETE CASCADE,
    title TEXT NOT NULL,
    -- How often its text has been saved.
    revision INTEGER NOT NULL DEFAULT 0,
    created REAL NOT NULL DEFAULT (unixepoch('subsec')),
    updated REAL NOT NULL DEFAULT (unixepoch('subsec')),
    -- These two are for the list of stories, and follow from `runs`.
    opening TEXT NOT NULL DEFAULT '',
    words INTEGER NOT NULL DEFAULT 0,
    -- JSON: [{"text": ..., "suggestion": ID}], with no `suggestion` for the writer's own text.
    runs TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX IF NOT EXISTS stories_by_writer ON stories (writer);

-- The last save from each editor that a story has been open in.
CREATE TABLE IF NOT EXISTS saves (
    story TEXT NOT NULL REFERENCES stories ON DELETE CASCADE,
    editor TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (story, editor)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS suggestions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    story TEXT NOT NULL REFERENCES stories ON DELETE CASCADE,
    created REAL NOT NULL DEFAULT (unixepoch('subsec')),
    generator TEXT NOT NULL,
    -- JSON: the options that the request set.
    options TEXT NOT NULL,
    seed INTEGER NOT NULL,
    milliseconds INTEGER NOT NULL,
    place TEXT NOT NULL,
    -- How many characters came before it.
    position INTEGER NOT NULL,
    -- The one that the writer wanted another in place of.
    replaces INTEGER REFERENCES suggestions ON DELETE SET NULL,
    original TEXT NOT NULL,
    -- What is left of it. NULL until it has been in the story.
    present TEXT
) STRICT;
CREATE INDEX IF NOT EXISTS suggestions_by_story ON suggestions (story);
CREATE INDEX IF NOT EXISTS suggestions_by_replaced ON suggestions (replaces);
