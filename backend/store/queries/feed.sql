-- name: AddWake :exec
INSERT INTO wakes (entry) VALUES (?);

-- name: LastWake :one
SELECT CAST(coalesce(max(serial), 0) AS INTEGER) FROM wakes;

-- name: WakesAfter :many
SELECT * FROM wakes WHERE serial > ? ORDER BY serial LIMIT ?;

-- name: WakesOf :many
SELECT w.* FROM executions e JOIN wakes w ON w.entry > e.seq << 32 AND w.entry < (e.seq + 1) << 32
WHERE e.id = ? AND w.serial > ? ORDER BY w.entry;

-- name: BusyHeads :many
SELECT CAST((SELECT max(n.id) FROM entries n WHERE n.id > e.seq << 32 AND n.id < (e.seq + 1) << 32) AS INTEGER)
FROM executions e WHERE e.busy AND EXISTS (SELECT 1 FROM entries n WHERE n.id = (e.seq << 32) + 1) ORDER BY e.seq;

-- name: ExecutionAt :one
SELECT * FROM executions WHERE seq = ?;
