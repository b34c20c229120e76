-- +goose Up

CREATE TABLE drafts (
  id         TEXT    NOT NULL PRIMARY KEY,
  origin     TEXT    NOT NULL, -- new, template:ID, a saved workflow's id or a file's path
  version    INTEGER NOT NULL, -- counts every change of this row
  step       INTEGER NOT NULL, -- the last step that is done; later ones can be redone
  conflicted BOOLEAN NOT NULL,
  base       BLOB    NOT NULL, -- the origin's text when the draft last agreed with it
  theirs     BLOB    NOT NULL, -- if conflicted, the origin's newer text
  text       BLOB    NOT NULL
);
CREATE INDEX drafts_by_origin ON drafts (origin);

CREATE TABLE draft_steps (
  draft   TEXT    NOT NULL REFERENCES drafts (id) ON DELETE CASCADE,
  number  INTEGER NOT NULL,
  gesture TEXT    NOT NULL,
  at      INTEGER NOT NULL,
  removed BLOB    NOT NULL,
  added   BLOB    NOT NULL,
  PRIMARY KEY (draft, number)
);

-- An imported workflow that has since been edited, with its file's text as it was last imported.
CREATE TABLE edited_imports (
  workflow TEXT NOT NULL PRIMARY KEY REFERENCES workflows (id),
  base     BLOB NOT NULL
);
