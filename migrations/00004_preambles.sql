-- +goose Up
-- The hash of the project documents that were sent before the text. Many prompts share one.
ALTER TABLE prompts ADD COLUMN preamble TEXT NOT NULL DEFAULT '';
