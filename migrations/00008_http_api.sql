-- +goose Up

-- The entries that found their execution at rest, in the order of their commits. Whoever follows many
-- executions learns here which logs have grown, at no cost to an execution that is under way.
CREATE TABLE wakes (
  serial INTEGER PRIMARY KEY AUTOINCREMENT,
  entry  INTEGER NOT NULL UNIQUE REFERENCES entries (id) ON DELETE CASCADE
);

-- A template or a preset as dsh-workflow had it. It counts while the library's file is what it was translated to.
CREATE TABLE dsh_originals (
  ref      TEXT NOT NULL PRIMARY KEY, -- template:ID or preset:ID
  digest   BLOB NOT NULL,
  original BLOB NOT NULL
);
