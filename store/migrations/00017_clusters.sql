-- Which of a task's rows are equal in some columns. It is worked out when a report first needs it.
CREATE TABLE task_clusters (
    task_id  INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    columns  TEXT NOT NULL, -- a JSON array of their names
    clusters BLOB NOT NULL  -- each position's cluster in 4 bytes, little-endian; empty if no two rows are equal
) STRICT;

-- The intervals stored so far counted copies of a row as independent. A trend works them out again.
ALTER TABLE tasks ADD COLUMN means_outdated INTEGER NOT NULL DEFAULT 0;
UPDATE tasks SET means_outdated = 1 WHERE means IS NOT NULL;
