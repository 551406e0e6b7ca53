-- +goose Up

-- A finished task that is run again at set times.
CREATE TABLE schedules (
    task_id  INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    settings TEXT NOT NULL, -- eval.Schedule
    next_at  INTEGER        -- NULL while it is paused
) STRICT;

CREATE TABLE scheduled_runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule_id INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
    task_id     INTEGER UNIQUE REFERENCES tasks ON DELETE CASCADE, -- NULL if the run could not start
    started_at  INTEGER NOT NULL,
    result      TEXT NOT NULL DEFAULT 'running', -- eval.RunResult
    verdict     TEXT NOT NULL DEFAULT '',
    good        INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX scheduled_runs_schedule ON scheduled_runs (schedule_id);

CREATE TABLE webhooks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    kind         TEXT NOT NULL,
    secrets      BLOB, -- the whole URL and the signing secret, encrypted
    site         TEXT NOT NULL,
    delivered_at INTEGER,
    failure      TEXT NOT NULL DEFAULT '',
    UNIQUE (workspace_id, name)
) STRICT;
CREATE TRIGGER webhooks_deleted AFTER DELETE ON webhooks BEGIN UPDATE unscrubbed SET count = count + 1; END;

-- The alerts that are still to be delivered. Each has a job.
CREATE TABLE alerts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    webhook_id INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE, -- the task that it tells of
    message    TEXT NOT NULL, -- eval.Alert
    failures   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- What went wrong, in an entry about a schedule or an alert.
ALTER TABLE notifications ADD COLUMN warning TEXT NOT NULL DEFAULT '';
