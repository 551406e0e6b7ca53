-- +goose Up
-- The name of the category that a person chose, by metric. Two categories may share the value that scores holds.
ALTER TABLE annotations ADD COLUMN categories TEXT;
