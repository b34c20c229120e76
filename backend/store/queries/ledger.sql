-- name: Spend :exec
INSERT INTO ledger (monthly, period, dir, stage, role, model, is_check, input, cache_read, cache_write, output, calls, attempts, unmetered, worked)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (monthly, period, dir, stage, role, model, is_check) DO UPDATE SET
  input = input + excluded.input, cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write,
  output = output + excluded.output, calls = calls + excluded.calls, attempts = attempts + excluded.attempts,
  unmetered = unmetered + excluded.unmetered, worked = worked + excluded.worked;

-- name: AddWork :one
UPDATE attempts SET worked = worked + ? WHERE id = ? RETURNING *;

-- name: Ledger :many
SELECT * FROM ledger
WHERE monthly = @monthly AND period >= @since AND period < @until AND (CAST(@dir AS TEXT) = '' OR dir = @dir)
ORDER BY period;

-- name: HasSpent :one
SELECT EXISTS (SELECT 1 FROM ledger WHERE monthly = TRUE AND dir = ?);

-- name: Spenders :many
SELECT * FROM executions WHERE NOT rehearsal AND started_at >= @since AND started_at < @until ORDER BY started_at DESC LIMIT @most;

-- name: SpendersIn :many
SELECT * FROM executions WHERE project = @project AND NOT rehearsal AND started_at >= @since AND started_at < @until
ORDER BY started_at DESC LIMIT @most;
