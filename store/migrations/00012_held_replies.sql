-- +goose Up
-- Replies that have been paid for, and wait for another to show how their service's streams are to be read.
CREATE TABLE held_replies (
    id    INTEGER PRIMARY KEY, -- that of the output which it will become
    reply BLOB NOT NULL
) STRICT;
