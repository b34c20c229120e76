-- name: AddExecution :one
INSERT INTO executions (id, workflow, revision, name, title, dir, project, branch, agent, rehearsal, parent, parent_node, continues, started_at, delivery, status, busy, reason)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'running', TRUE, '') RETURNING *;

-- name: MoveExecution :exec
UPDATE executions SET status = ?, busy = ?, reason = ?, tokens = ?, ended_at = ? WHERE seq = ?;

-- name: Execution :one
SELECT * FROM executions WHERE id = ?;

-- name: Executions :many
SELECT * FROM executions WHERE started_at <= @started_at AND (started_at < @started_at OR seq < @seq)
ORDER BY started_at DESC, seq DESC LIMIT sqlc.arg('limit');

-- name: ExecutionsOf :many
SELECT * FROM executions WHERE workflow = @workflow AND started_at <= @started_at AND (started_at < @started_at OR seq < @seq)
ORDER BY started_at DESC, seq DESC LIMIT sqlc.arg('limit');

-- name: Reworks :many
SELECT * FROM executions WHERE parent = ? ORDER BY seq;

-- name: Continuation :one
SELECT * FROM executions WHERE parent = ? AND continues;

-- name: BusyExecutions :many
SELECT id, dir FROM executions WHERE busy ORDER BY seq;

-- name: CountExecutions :one
SELECT count(*) FROM executions;

-- name: ExpendableExecutions :many
SELECT e.id FROM executions e
WHERE e.ended_at IS NOT NULL AND (e.ended_at < @ended_before OR e.seq < @below)
  AND NOT EXISTS (SELECT 1 FROM unmerged u WHERE u.execution = e.seq AND u.base <> u.tip AND u.landed_at IS NULL)
  AND NOT EXISTS (SELECT 1 FROM branches b WHERE b.id = e.branch AND b.status = 'open')
ORDER BY e.seq;

-- name: NthLatestExecution :one
-- An imported one, which has no agent, is numbered as if it were new, and must not push out another.
SELECT seq FROM executions WHERE agent <> '' ORDER BY seq DESC LIMIT 1 OFFSET ?;

-- name: DeleteExecution :exec
DELETE FROM executions WHERE seq = ?;

-- name: AddEntry :exec
INSERT INTO entries (id, at, driven, events) VALUES (?, ?, ?, ?);

-- name: Entries :many
SELECT * FROM entries WHERE id > @low AND id < @high ORDER BY id;

-- name: DeleteEntries :exec
DELETE FROM entries WHERE id > @low AND id < @high;

-- name: PutNode :exec
INSERT INTO nodes (execution, path, status, taken) VALUES (?, ?, ?, ?)
ON CONFLICT (execution, path) DO UPDATE SET status = excluded.status, taken = excluded.taken;

-- name: Nodes :many
SELECT path, status, taken FROM nodes WHERE execution = ?;

-- name: DeleteNodes :exec
DELETE FROM nodes WHERE execution = ?;
