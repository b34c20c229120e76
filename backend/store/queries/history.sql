-- name: MatchingExecutions :many
SELECT seq FROM executions
WHERE (CAST(@status AS TEXT) = '' OR status = @status) AND instr(lower(title || ' ' || name || ' ' || id), lower(CAST(@text AS TEXT))) > 0
ORDER BY started_at DESC, seq DESC;

-- name: ExecutionsAmong :many
SELECT * FROM executions WHERE seq IN (sqlc.slice(seqs)) ORDER BY started_at DESC, seq DESC;

-- name: ExecutionsFrom :many
SELECT * FROM executions ORDER BY started_at DESC, seq DESC LIMIT ? OFFSET ?;

-- name: UnendedExecutions :many
SELECT seq FROM executions WHERE ended_at IS NULL;

-- name: ExecutionsAfter :many
SELECT seq FROM executions WHERE seq > ? ORDER BY seq;
