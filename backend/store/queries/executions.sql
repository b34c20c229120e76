-- name: AddExecution :one
INSERT INTO executions (id, workflow, revision, name, title, dir, agent, rehearsal, parent, parent_node, continues, started_at, status, busy, reason)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'running', TRUE, '') RETURNING *;

-- name: MoveExecution :exec
UPDATE executions SET status = ?, busy = ?, reason = ?, tokens = ?, ended_at = ? WHERE seq = ?;

-- name: Execution :one
SELECT * FROM executions WHERE id = ?;

-- name: Executions :many
SELECT * FROM executions WHERE seq < ? ORDER BY seq DESC LIMIT ?;

-- name: ExecutionsOf :many
SELECT * FROM executions WHERE workflow = ? AND seq < ? ORDER BY seq DESC LIMIT ?;

-- name: ExecutionsIn :many
SELECT * FROM executions WHERE dir = ? ORDER BY seq DESC LIMIT ?;

-- name: Reworks :many
SELECT * FROM executions WHERE parent = ? ORDER BY seq;

-- name: Continuation :one
SELECT * FROM executions WHERE parent = ? AND continues;

-- name: BusyExecutions :many
SELECT id FROM executions WHERE busy ORDER BY seq;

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
