-- +goose Up

-- The microseconds for which it has worked, which leave out waiting for a person.
ALTER TABLE attempts ADD COLUMN worked INTEGER NOT NULL DEFAULT 0;
UPDATE attempts SET worked = max(ended_at - started_at, 0) WHERE ended_at IS NOT NULL AND status <> 'interrupted' AND NOT inherited;

-- Running totals, each kept for its day and again for its month, so that a long period reads few
-- rows. Deleting an execution does not undo what it spent.
CREATE TABLE ledger (
  monthly     BOOLEAN NOT NULL,
  period      TEXT    NOT NULL, -- the local date, as 2027-01-31 or 2027-01; empty if it is not known
  dir         TEXT    NOT NULL,
  stage       TEXT    NOT NULL,
  role        TEXT    NOT NULL,
  model       TEXT    NOT NULL,
  is_check    BOOLEAN NOT NULL,
  input       INTEGER NOT NULL,
  cache_read  INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  output      INTEGER NOT NULL,
  calls       INTEGER NOT NULL,
  attempts    INTEGER NOT NULL, -- that ended
  unmetered   INTEGER NOT NULL, -- attempts that worked and reported nothing
  worked      INTEGER NOT NULL,
  PRIMARY KEY (monthly, period, dir, stage, role, model, is_check)
) WITHOUT ROWID;

INSERT INTO ledger
SELECT FALSE, date(a.started_at / 1000000, 'unixepoch', 'localtime'), e.project,
  substr(a.node, 1, instr(replace(a.node, '[', '/') || '/', '/') - 1), a.role, a.model, a.type = 'check',
  total(json_extract(CAST(a.tokens AS TEXT), '$.input')), total(json_extract(CAST(a.tokens AS TEXT), '$.cache_read')),
  total(json_extract(CAST(a.tokens AS TEXT), '$.cache_write')), total(json_extract(CAST(a.tokens AS TEXT), '$.output')),
  sum(a.calls), count(a.ended_at), sum(a.type = 'agent' AND a.ended_at IS NOT NULL AND a.tokens IS NULL), sum(a.worked)
FROM attempts a JOIN executions e ON e.seq = a.id >> 32
WHERE NOT e.rehearsal AND NOT a.inherited AND a.type IN ('agent', 'check')
GROUP BY 2, 3, 4, 5, 6, 7;

-- What deleted executions spent is known only by project, role and model.
INSERT INTO ledger
SELECT FALSE, '', dir, '', role, model, FALSE, sum(input), sum(cache_read), sum(cache_write), sum(output), sum(calls), 0, sum(unmetered), 0
FROM (
  SELECT dir, role, model, input, cache_read, cache_write, output, calls, unmetered FROM spending
  UNION ALL
  SELECT dir, role, model, -input, -cache_read, -cache_write, -output, -calls, -unmetered FROM ledger
)
GROUP BY dir, role, model HAVING sum(calls) <> 0 OR sum(unmetered) <> 0;

INSERT INTO ledger
SELECT TRUE, substr(period, 1, 7), dir, stage, role, model, is_check,
  sum(input), sum(cache_read), sum(cache_write), sum(output), sum(calls), sum(attempts), sum(unmetered), sum(worked)
FROM ledger GROUP BY 2, 3, 4, 5, 6, 7;

DROP TABLE spending;

DROP INDEX executions_by_project;
CREATE INDEX executions_spending ON executions (started_at) WHERE NOT rehearsal;
CREATE INDEX executions_by_project ON executions (project, started_at);
