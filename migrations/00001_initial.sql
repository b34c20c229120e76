-- +goose Up

-- Times are microseconds since 1970. A row that belongs to an execution has the id
-- (execution.seq << 32) + its number, so those rows lie together and need no index. A BLOB that may
-- be NULL holds JSON.

CREATE TABLE workflows (
  id       TEXT    NOT NULL PRIMARY KEY,
  origin   TEXT    NOT NULL, -- a file's path, or template:ID
  saved    BOOLEAN NOT NULL, -- false when it is kept only because it was run
  enabled  BOOLEAN NOT NULL DEFAULT TRUE,
  name     TEXT    NOT NULL,
  revision INTEGER NOT NULL,
  UNIQUE (saved, origin)
);

CREATE TABLE revisions (
  workflow TEXT    NOT NULL REFERENCES workflows (id),
  number   INTEGER NOT NULL,
  name     TEXT    NOT NULL,
  saved_at INTEGER NOT NULL,
  digest   BLOB    NOT NULL,
  includes BLOB, -- the subworkflows and presets as they were then
  source   BLOB    NOT NULL,
  PRIMARY KEY (workflow, number)
);

-- A git branch with a worktree of its own, which an execution shares with its reworks.
CREATE TABLE branches (
  id     TEXT NOT NULL PRIMARY KEY,
  name   TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'open', -- open, merged or closed
  note   TEXT NOT NULL DEFAULT '',
  committed_by TEXT NOT NULL DEFAULT '', -- the execution whose work was committed last,
  committed_as TEXT NOT NULL DEFAULT ''  -- and a snapshot of the worktree then
);

CREATE TABLE executions (
  seq         INTEGER PRIMARY KEY AUTOINCREMENT,
  id          TEXT    NOT NULL UNIQUE,
  workflow    TEXT    NOT NULL,
  revision    INTEGER NOT NULL,
  name        TEXT    NOT NULL,
  title       TEXT    NOT NULL,
  dir         TEXT    NOT NULL, -- where it works
  project     TEXT    NOT NULL, -- the user's folder: the same, unless it is on a branch
  branch      TEXT REFERENCES branches (id),
  agent       TEXT    NOT NULL,
  rehearsal   BOOLEAN NOT NULL,
  parent      TEXT, -- no foreign key: a rework outlives the deletion of its parent
  parent_node TEXT    NOT NULL,
  continues   BOOLEAN NOT NULL, -- it is the rework that resumes its parent
  status      TEXT    NOT NULL,
  busy        BOOLEAN NOT NULL, -- it needs a driver
  reason      TEXT    NOT NULL,
  tokens      BLOB,
  started_at  INTEGER NOT NULL,
  ended_at    INTEGER,
  FOREIGN KEY (workflow, revision) REFERENCES revisions (workflow, number)
);
CREATE INDEX executions_by_workflow ON executions (workflow);
CREATE INDEX executions_by_project ON executions (project);
CREATE INDEX executions_by_branch ON executions (branch) WHERE branch IS NOT NULL;
CREATE INDEX executions_by_parent ON executions (parent) WHERE parent IS NOT NULL;
CREATE UNIQUE INDEX executions_continuing ON executions (parent) WHERE continues;
CREATE INDEX executions_busy ON executions (seq) WHERE busy;

-- The event log, one row for each commit. Every table below it is a projection.
CREATE TABLE entries (
  id     INTEGER PRIMARY KEY,
  at     INTEGER NOT NULL,
  driven BOOLEAN NOT NULL, -- a driver took up the commands of this entry and all before it
  events BLOB    NOT NULL
);

CREATE TABLE attempts (
  id         INTEGER PRIMARY KEY,
  node       TEXT    NOT NULL,
  type       TEXT    NOT NULL,
  role       TEXT    NOT NULL,
  model      TEXT    NOT NULL,
  visit      INTEGER NOT NULL,
  try        INTEGER NOT NULL,
  inherited  BOOLEAN NOT NULL,
  started_at INTEGER NOT NULL,
  status     TEXT    NOT NULL DEFAULT 'running',
  superseded BOOLEAN NOT NULL DEFAULT FALSE,
  output     INTEGER NOT NULL DEFAULT 0, -- the version of the node's output that it gave
  calls      INTEGER NOT NULL DEFAULT 0,
  tokens     BLOB,
  exit       BLOB,
  files      BLOB,
  span       BLOB, -- the snapshots before and after it
  notices    BLOB,
  error      TEXT,
  ended_at   INTEGER
);

CREATE TABLE prompts (
  id   INTEGER PRIMARY KEY, -- the attempt's
  text TEXT NOT NULL
);

CREATE TABLE artifacts (
  id         INTEGER PRIMARY KEY,
  node       TEXT    NOT NULL,
  name       TEXT    NOT NULL,
  version    INTEGER NOT NULL,
  kind       TEXT    NOT NULL,
  author     TEXT    NOT NULL,
  size       INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  files      BLOB, -- for a long text, the one file that holds it
  text       TEXT    NOT NULL
);

CREATE TABLE nodes (
  execution INTEGER NOT NULL,
  path      TEXT    NOT NULL,
  status    TEXT    NOT NULL,
  taken     BLOB,
  PRIMARY KEY (execution, path)
) WITHOUT ROWID;

CREATE TABLE reviews (
  id         INTEGER PRIMARY KEY,
  execution  INTEGER NOT NULL,
  node       TEXT    NOT NULL,
  kind       TEXT    NOT NULL,
  message    TEXT    NOT NULL,
  permission TEXT    NOT NULL,
  detail     BLOB    NOT NULL,
  opened_at  INTEGER NOT NULL,
  deadline   INTEGER,
  status     TEXT    NOT NULL DEFAULT 'open',
  verb       TEXT    NOT NULL DEFAULT '',
  reason     TEXT    NOT NULL DEFAULT '',
  closed_at  INTEGER
);
CREATE INDEX reviews_open ON reviews (opened_at) WHERE closed_at IS NULL;
CREATE INDEX reviews_due ON reviews (deadline) WHERE closed_at IS NULL AND deadline IS NOT NULL;

-- Which contents of the artifact store each execution needs.
CREATE TABLE contents (
  execution INTEGER NOT NULL,
  hash      TEXT    NOT NULL,
  PRIMARY KEY (execution, hash)
) WITHOUT ROWID;
CREATE INDEX contents_by_hash ON contents (hash);

-- Work that a visit did in a copy, and that has not reached the working directory.
CREATE TABLE unmerged (
  execution INTEGER NOT NULL,
  node      TEXT    NOT NULL,
  visit     INTEGER NOT NULL,
  base      TEXT    NOT NULL, -- snapshots of the copy or, once landed, of the working directory
  tip       TEXT    NOT NULL,
  access    TEXT    NOT NULL, -- the node's globs, one to a line
  landed_at INTEGER,
  PRIMARY KEY (execution, node, visit)
);

-- The snapshots around the restore with which a rework began, or around the latest undoing of it.
CREATE TABLE restores (
  execution INTEGER PRIMARY KEY,
  base      TEXT    NOT NULL,
  tip       TEXT    NOT NULL,
  undone    BOOLEAN NOT NULL
);

CREATE TABLE projects (
  dir       TEXT    NOT NULL PRIMARY KEY,
  opened_at INTEGER NOT NULL
);

CREATE TABLE permissions (
  dir        TEXT NOT NULL,
  permission TEXT NOT NULL,
  PRIMARY KEY (dir, permission)
);

-- A project's running totals. Deleting an execution does not undo what it spent.
CREATE TABLE spending (
  dir         TEXT    NOT NULL,
  role        TEXT    NOT NULL,
  model       TEXT    NOT NULL,
  input       INTEGER NOT NULL,
  cache_read  INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  output      INTEGER NOT NULL,
  calls       INTEGER NOT NULL,
  unmetered   INTEGER NOT NULL, -- attempts that worked and reported nothing
  PRIMARY KEY (dir, role, model)
);
