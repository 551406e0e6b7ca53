-- How a task's comparison came out, for lists: an eval.BriefVerdict, once the task has succeeded.
-- A task that ended before this column came gets it when it is next listed.
ALTER TABLE tasks ADD COLUMN verdict TEXT;
