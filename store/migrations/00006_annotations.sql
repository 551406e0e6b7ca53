-- +goose Up
CREATE TABLE queues (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    metric     TEXT NOT NULL,
    reviewers  INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    secret     TEXT NOT NULL, -- seeds the order in which each person sees a row's outputs
    positions  TEXT NOT NULL  -- a JSON array: the sample, in the order in which it is served
) STRICT;
CREATE INDEX queues_task ON queues (task_id);

-- A row of a queue that has been served to a person.
CREATE TABLE turns (
    queue_id  INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    item      INTEGER NOT NULL, -- an index into the queue's positions
    user_id   INTEGER NOT NULL REFERENCES users,
    served_at INTEGER NOT NULL,
    done      INTEGER NOT NULL DEFAULT 0, -- the person has scored each of the row's outputs
    PRIMARY KEY (queue_id, item, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX turns_user ON turns (queue_id, user_id, done);

-- Each save adds a record, and what a record says never changes.
CREATE TABLE annotations (
    id         INTEGER PRIMARY KEY,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    variant    INTEGER NOT NULL, -- -1 for the whole row
    user_id    INTEGER NOT NULL REFERENCES users,
    queue_id   INTEGER NOT NULL, -- 0 if the person chose the row
    counts     INTEGER NOT NULL, -- it is the latest for its person, output and queue, and is not empty
    created_at INTEGER NOT NULL,
    stamps     TEXT,             -- eval.Stamp by field: the last edit of each
    best       INTEGER,
    rating     TEXT NOT NULL,
    scores     TEXT,             -- a JSON object, by metric
    tags       TEXT,             -- a JSON array
    note       TEXT NOT NULL,
    correction TEXT NOT NULL
) STRICT;
CREATE INDEX annotations_output ON annotations (task_id, position, variant, user_id, queue_id);
CREATE INDEX annotations_counted ON annotations (task_id, position, variant) WHERE counts;
CREATE INDEX annotations_tagged ON annotations (task_id, tags) WHERE counts AND tags IS NOT NULL;
