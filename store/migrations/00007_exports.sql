-- +goose Up

-- A person has one export of a task in each format. Asking again brings it up to date.
CREATE TABLE exports (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id     INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    user_id     INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    format      TEXT NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('preparing', 'ready', 'failed')),
    revision    INTEGER NOT NULL, -- the task's, when the export was last asked for
    restarts    INTEGER NOT NULL DEFAULT 0,
    cause       TEXT NOT NULL DEFAULT '',
    size        INTEGER NOT NULL DEFAULT 0,
    partial     INTEGER NOT NULL DEFAULT 0,
    finished_at INTEGER,
    UNIQUE (task_id, user_id, format)
) STRICT;

-- One person's entry in the bell: an export, or else how a run of the task ended.
CREATE TABLE notifications (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    export_id  INTEGER UNIQUE REFERENCES exports ON DELETE CASCADE,
    status     TEXT NOT NULL DEFAULT '',
    cause      TEXT NOT NULL DEFAULT '',
    errors     INTEGER NOT NULL DEFAULT 0,
    unread     INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX notifications_user ON notifications (user_id);
CREATE INDEX notifications_unread ON notifications (user_id, task_id) WHERE unread;
CREATE INDEX notifications_task ON notifications (task_id);
