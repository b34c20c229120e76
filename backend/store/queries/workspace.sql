-- name: AddBranch :exec
INSERT INTO branches (id, name) VALUES (?, ?);

-- name: Branch :one
SELECT * FROM branches WHERE id = ?;

-- name: MoveBranch :exec
UPDATE branches SET status = ?, note = ? WHERE id = ?;

-- name: CommitBranch :exec
UPDATE branches SET committed_by = ?, committed_as = ?, note = ? WHERE id = ?;

-- name: ExecutionsOnBranch :many
SELECT * FROM executions WHERE branch = ? ORDER BY seq DESC;

-- name: DeleteUnusedBranch :exec
DELETE FROM branches WHERE branches.id = ? AND NOT EXISTS (SELECT 1 FROM executions e WHERE e.branch = branches.id);

-- name: PutUnmerged :exec
INSERT OR REPLACE INTO unmerged (execution, node, visit, base, tip, access, landed_at) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: DropUnmerged :exec
DELETE FROM unmerged WHERE execution = ? AND node = ? AND visit = ?;

-- name: Unmerged :many
SELECT * FROM unmerged WHERE execution = ? ORDER BY node, visit;

-- name: DeleteUnmerged :exec
DELETE FROM unmerged WHERE execution = ?;

-- name: PutRestore :exec
INSERT OR REPLACE INTO restores (execution, base, tip, undone) VALUES (?, ?, ?, ?);

-- name: Restore :one
SELECT * FROM restores WHERE execution = ?;

-- name: DeleteRestore :exec
DELETE FROM restores WHERE execution = ?;
