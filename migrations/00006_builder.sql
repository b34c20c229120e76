-- +goose Up
-- Revisions that hold an agent's changes, until a person enables them. None of them runs for real.
CREATE TABLE unseen_revisions (
  workflow TEXT    NOT NULL,
  number   INTEGER NOT NULL,
  PRIMARY KEY (workflow, number),
  FOREIGN KEY (workflow, number) REFERENCES revisions (workflow, number) ON DELETE CASCADE
);

-- An agent's own draft, which is not the one that the editor opens for its origin.
ALTER TABLE drafts ADD COLUMN by_agent BOOLEAN NOT NULL DEFAULT FALSE;
-- It holds an agent's changes that a person has yet to keep or undo, and kept is its text without them.
ALTER TABLE drafts ADD COLUMN unkept BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE drafts ADD COLUMN kept BLOB NOT NULL DEFAULT '';
CREATE INDEX drafts_by_owner ON drafts (origin, by_agent);
CREATE INDEX drafts_unkept ON drafts (by_agent, unkept);
DROP INDEX drafts_by_origin;
