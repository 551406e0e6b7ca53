-- The ways in which a task's rows are grouped. Each is worked out when a report first needs it.
CREATE TABLE task_groupings (
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    kind    TEXT NOT NULL, -- 'clusters' or 'slices'
    columns TEXT NOT NULL, -- a JSON array of the names of those that were read
    packed  BLOB NOT NULL,
    PRIMARY KEY (task_id, kind)
) STRICT;

INSERT INTO task_groupings SELECT task_id, 'clusters', columns, clusters FROM task_clusters;
DROP TABLE task_clusters;
