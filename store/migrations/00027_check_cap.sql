-- +goose Up

-- The eval.Cap at which a check on planted faults stops. It is empty for one that may pass its task's cap.
ALTER TABLE judge_tries ADD COLUMN cap TEXT NOT NULL DEFAULT '{}';
