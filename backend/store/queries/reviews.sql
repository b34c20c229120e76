-- name: AddReview :exec
INSERT INTO reviews (id, execution, node, kind, message, permission, detail, opened_at, deadline) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: CloseReview :exec
UPDATE reviews SET status = ?, verb = ?, reason = ?, closed_at = ? WHERE id = ?;

-- name: ClearDeadline :exec
UPDATE reviews SET deadline = NULL WHERE id = ?;

-- name: Review :one
SELECT * FROM reviews WHERE id = ?;

-- name: Reviews :many
SELECT * FROM reviews WHERE id > @low AND id < @high ORDER BY id;

-- name: OpenReviews :many
SELECT sqlc.embed(r), e.id AS execution_id, e.name AS workflow, e.project, e.title, e.workflow AS workflow_id, e.revision
FROM reviews r JOIN executions e ON e.seq = r.execution WHERE r.closed_at IS NULL ORDER BY r.opened_at, r.id;

-- name: DueReviews :many
SELECT r.id, e.id AS execution_id
FROM reviews r JOIN executions e ON e.seq = r.execution WHERE r.closed_at IS NULL AND r.deadline <= ? ORDER BY r.deadline;

-- name: DeleteReviews :exec
DELETE FROM reviews WHERE id > @low AND id < @high;
