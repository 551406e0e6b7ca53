-- +goose Up
CREATE TABLE queues (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    metric     TEXT NOT NULL,
    reviewers  INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    positions  TEXT NOT NULL -- a JSON array: the sample, in the order in which it is served
) STRICT;
CREATE INDEX queues_task ON queues (task_id);

-- Records are only ever added. The latest for a person, output and queue counts.
CREATE TABLE annotations (
    id         INTEGER PRIMARY KEY,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    variant    INTEGER NOT NULL, -- -1 for the whole row
    user_id    INTEGER NOT NULL REFERENCES users,
    queue_id   INTEGER NOT NULL, -- 0 if the person chose the row
    rating     TEXT NOT NULL,
    scores     TEXT,             -- a JSON object, by metric
    tags       TEXT,             -- a JSON array
    note       TEXT NOT NULL,
    correction TEXT NOT NULL,
    best       INTEGER,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX annotations_output ON annotations (task_id, position, variant, user_id, queue_id);
