-- +goose Up
-- The name in the task file that the task came from, the command's gates (eval.Gates), and whether it missed one.
ALTER TABLE tasks ADD COLUMN series TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN gates TEXT;
ALTER TABLE tasks ADD COLUMN missed_gate INTEGER NOT NULL DEFAULT 0;

-- The task is the reference of the application in application_id.
ALTER TABLE tasks ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;

-- The task holds the results of a JSONL file. It is marked as deleted from the start, so that no list shows it and no
-- action reaches it, but it is not purged while another task is compared with it.
ALTER TABLE tasks ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;

-- What the task's report compares it with: an eval.Earlier.
ALTER TABLE tasks ADD COLUMN against TEXT;
ALTER TABLE tasks ADD COLUMN against_id INTEGER AS (against ->> 'task_id');
CREATE INDEX tasks_against ON tasks (against_id) WHERE against_id IS NOT NULL;

-- Reports and exported files are kept by revision, and they also show the state of the earlier task.
CREATE TRIGGER earlier_task_changed AFTER UPDATE OF status, deleted ON tasks BEGIN
    UPDATE tasks SET revision = revision + 1 WHERE against_id = new.id;
END;

-- How the rows of two tasks pair, kept because working it out reads every row of both.
CREATE TABLE pairings (
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    earlier_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    columns    TEXT NOT NULL, -- eval.PairedColumns: a task that takes up changes may come to read others
    partners   BLOB NOT NULL, -- 4 bytes for each position, as pairing.go packs them
    PRIMARY KEY (task_id, earlier_id)
) STRICT;
CREATE INDEX pairings_earlier ON pairings (earlier_id);
