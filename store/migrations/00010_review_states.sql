-- +goose Up
ALTER TABLE queues ADD COLUMN closed_at INTEGER;
-- The person went on without finishing the row, and gets it again after the others.
ALTER TABLE turns ADD COLUMN put_off INTEGER NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN edited_at INTEGER NOT NULL DEFAULT 0;

-- A person who has been let see a review's sample with its scores. They can do nothing more in that review.
CREATE TABLE unblinded (
    queue_id INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (queue_id, user_id)
) STRICT, WITHOUT ROWID;

-- A person who has opened the task's report. It sets their blind scores beside the machine's, so those given
-- up to this annotation are final.
CREATE TABLE sealed_scores (
    queue_id           INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    user_id            INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    last_annotation_id INTEGER NOT NULL,
    PRIMARY KEY (queue_id, user_id)
) STRICT, WITHOUT ROWID;

-- The format before this one showed the sample to everyone for whom no row was left, and kept no record of who looked.
INSERT INTO unblinded
SELECT queues.id, users.id FROM queues, users WHERE json_array_length(positions) = (
    SELECT count(*) FROM (
        SELECT count(*) AS reviews, max(user_id = users.id) AS mine
        FROM turns WHERE queue_id = queues.id AND done GROUP BY item)
    WHERE mine OR reviews >= reviewers);
