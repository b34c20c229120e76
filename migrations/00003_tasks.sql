-- +goose Up

-- What the board reads. It all follows from the task's state, and is written with it.
CREATE TABLE tasks (
  seq        INTEGER PRIMARY KEY,
  id         TEXT    NOT NULL UNIQUE,
  project    TEXT    NOT NULL,
  archive    TEXT    NOT NULL, -- its month; empty unless it is archived
  slug       TEXT    NOT NULL,
  type       TEXT    NOT NULL,
  place      TEXT    NOT NULL, -- its column
  needs      BOOLEAN NOT NULL, -- a person
  under_way  BOOLEAN NOT NULL,
  queued     BOOLEAN NOT NULL, -- it starts by itself once it can
  follows    TEXT    NOT NULL, -- the execution that can still change it
  on_branch  BOOLEAN NOT NULL,
  mark       INTEGER NOT NULL, -- the last entry of that execution that it reflects; -1 while that is being started
  stamp      TEXT    NOT NULL, -- of its task.json; empty if it has none
  updated_at INTEGER NOT NULL,
  words      TEXT    NOT NULL, -- what a search looks in
  card       BLOB    NOT NULL,
  UNIQUE (project, slug, archive)
);
CREATE INDEX tasks_following ON tasks (follows) WHERE follows <> '';
CREATE INDEX tasks_queued ON tasks (seq) WHERE queued;
CREATE INDEX tasks_under_way ON tasks (project) WHERE under_way;

CREATE TABLE task_states (
  task  TEXT NOT NULL PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  state BLOB NOT NULL
);

CREATE TABLE task_events (
  seq     INTEGER PRIMARY KEY,
  task    TEXT    NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  at      INTEGER NOT NULL,
  kind    TEXT    NOT NULL,
  subject TEXT    NOT NULL,
  detail  TEXT    NOT NULL,
  note    TEXT    NOT NULL
);
CREATE INDEX task_events_by_task ON task_events (task);

-- Adopted tasks that went with their folders. One that comes back is compared with its last state.
CREATE TABLE vanished_tasks (
  project TEXT NOT NULL,
  slug    TEXT NOT NULL,
  archive TEXT NOT NULL,
  state   BLOB NOT NULL,
  PRIMARY KEY (project, slug, archive)
);

CREATE TABLE task_settings (
  project  TEXT NOT NULL PRIMARY KEY,
  settings BLOB NOT NULL
);
