-- +goose Up

-- How many cards stand in each cell of the board, so that showing it reads only the cards on show.
CREATE TABLE card_tallies (
  project TEXT    NOT NULL,
  lane    TEXT    NOT NULL,
  place   TEXT    NOT NULL,
  needs   BOOLEAN NOT NULL,
  cards   INTEGER NOT NULL,
  PRIMARY KEY (project, lane, place, needs)
) WITHOUT ROWID;

INSERT INTO card_tallies SELECT project, lane, place, needs, count(*) FROM delivery_cards GROUP BY project, lane, place, needs;

-- A card's row is never updated, only replaced.

-- +goose StatementBegin
CREATE TRIGGER tally_added_card AFTER INSERT ON delivery_cards BEGIN
  INSERT INTO card_tallies VALUES (new.project, new.lane, new.place, new.needs, 1) ON CONFLICT DO UPDATE SET cards = cards + 1;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER tally_removed_card AFTER DELETE ON delivery_cards BEGIN
  UPDATE card_tallies SET cards = cards - 1 WHERE project = old.project AND lane = old.lane AND place = old.place AND needs = old.needs;
END;
-- +goose StatementEnd

DROP INDEX delivery_cards_by_cell;
CREATE INDEX delivery_cards_by_cell ON delivery_cards (project, lane, place, needs, updated_at, words);
