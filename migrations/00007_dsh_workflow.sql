-- +goose Up

-- The definition that a revision was translated from. Its workflow's origin is dsh-workflow:ID.
CREATE TABLE dsh_definitions (
  workflow   TEXT    NOT NULL,
  revision   INTEGER NOT NULL,
  definition BLOB    NOT NULL,
  PRIMARY KEY (workflow, revision),
  FOREIGN KEY (workflow, revision) REFERENCES revisions (workflow, number) ON DELETE CASCADE
);

-- What has been imported from a data directory, so that it is not brought back once it is deleted.
CREATE TABLE dsh_imports (
  kind   TEXT NOT NULL,
  id     TEXT NOT NULL,
  digest BLOB NOT NULL, -- of what it became
  PRIMARY KEY (kind, id)
) WITHOUT ROWID;

-- What a person has said another system's folder, or a retired model, is here.
CREATE TABLE dsh_answers (
  kind   TEXT NOT NULL,
  value  TEXT NOT NULL,
  answer TEXT NOT NULL,
  PRIMARY KEY (kind, value)
) WITHOUT ROWID;
