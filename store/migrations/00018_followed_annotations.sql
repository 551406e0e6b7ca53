-- +goose Up
-- An annotation outlives its task for as long as another task has its output. Its task_id then moves to this column.
ALTER TABLE annotations ADD COLUMN deleted_task_id INTEGER;
DROP INDEX annotations_subject;
CREATE INDEX annotations_workspace ON annotations (workspace_id);

-- Readers keep up with new annotations by their ids. This rises with any other change, and they then start afresh.
ALTER TABLE workspaces ADD COLUMN annotations_revision INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER annotation_deleted AFTER DELETE ON annotations BEGIN
    UPDATE workspaces SET annotations_revision = annotations_revision + 1 WHERE id = old.workspace_id;
END;
CREATE TRIGGER annotated_task_deleted AFTER UPDATE OF deleted ON tasks
WHEN EXISTS (SELECT 1 FROM annotations WHERE task_id = new.id) BEGIN
    UPDATE workspaces SET annotations_revision = annotations_revision + 1 WHERE id = new.workspace_id;
END;

-- The digest of the annotations that the task showed from other tasks, when an export of it was last asked for.
ALTER TABLE tasks ADD COLUMN followed_digest INTEGER NOT NULL DEFAULT 0;

-- A blind review's sample, for other tasks with the same outputs. It outlives the review while any of its scores does.
CREATE TABLE samples (
    queue_id         INTEGER PRIMARY KEY,
    workspace_id     INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    metric           TEXT NOT NULL,
    positions        TEXT NOT NULL,    -- as in queues
    outputs          INTEGER NOT NULL, -- the digest of every input and output of the review's task, in order
    results_revision INTEGER NOT NULL  -- the task's, when that digest was made
) STRICT;
