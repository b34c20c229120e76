-- +goose Up

CREATE TABLE deliveries (
  seq     INTEGER PRIMARY KEY,
  id      TEXT    NOT NULL UNIQUE,
  project TEXT    NOT NULL,
  number  INTEGER NOT NULL,
  asks    BOOLEAN NOT NULL, -- a person, outside any execution
  live    BOOLEAN NOT NULL, -- its executions or its branch may have moved on
  mark    TEXT    NOT NULL, -- of what it reflects of them
  state   BLOB    NOT NULL,
  UNIQUE (project, number)
);
CREATE INDEX deliveries_asking ON deliveries (seq) WHERE asks;
CREATE INDEX deliveries_live ON deliveries (seq) WHERE live;

-- What the board reads. It all follows from the delivery's state, and is written with it.
CREATE TABLE delivery_cards (
  id         INTEGER PRIMARY KEY,
  delivery   TEXT    NOT NULL REFERENCES deliveries (id) ON DELETE CASCADE,
  project    TEXT    NOT NULL,
  lane       TEXT    NOT NULL,
  place      TEXT    NOT NULL, -- its column
  needs      BOOLEAN NOT NULL, -- a person
  updated_at INTEGER NOT NULL,
  words      TEXT    NOT NULL, -- what a search looks in
  card       BLOB    NOT NULL
);
CREATE INDEX delivery_cards_by_delivery ON delivery_cards (delivery);
CREATE INDEX delivery_cards_by_cell ON delivery_cards (lane, place, updated_at, project, needs, words);

CREATE TABLE delivery_settings (
  project  TEXT NOT NULL PRIMARY KEY,
  settings BLOB NOT NULL
);

ALTER TABLE executions ADD COLUMN delivery TEXT NOT NULL DEFAULT '';
CREATE INDEX executions_by_delivery ON executions (delivery) WHERE delivery <> '';
