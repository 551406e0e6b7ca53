-- A stored verdict may rest on the earlier task, so it is worked out again when that changes or goes.
DROP TRIGGER earlier_task_changed;
CREATE TRIGGER earlier_task_changed AFTER UPDATE OF status, deleted ON tasks BEGIN
    UPDATE tasks SET revision = revision + 1, verdict = NULL WHERE against_id = new.id;
END;
