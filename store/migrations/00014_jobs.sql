-- +goose Up

-- The queue of background work that is not a task. A row stays until its job has run to its end.
CREATE TABLE jobs (
    kind     TEXT NOT NULL,
    subject  INTEGER NOT NULL, -- the id of what the job works on, or 0 if its kind has only one job
    details  TEXT,             -- JSON, for a job whose subject is in no table
    size     INTEGER NOT NULL DEFAULT 0,
    run_at   INTEGER NOT NULL,
    requests INTEGER NOT NULL DEFAULT 1,
    restarts INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, subject)
) STRICT;

INSERT INTO jobs (kind, subject, size, run_at, restarts)
SELECT 'export', exports.id, total, 0, restarts FROM exports JOIN tasks ON tasks.id = task_id
WHERE exports.status = 'preparing' ORDER BY exports.id;
ALTER TABLE exports DROP COLUMN restarts;

-- The format before this one worked out some of a report's figures differently, so its files must not be handed out
-- as up to date. No task has this revision, so the next request writes the file again.
UPDATE exports SET revision = -1 WHERE status = 'ready';
