-- name: Workflow :one
SELECT * FROM workflows WHERE id = ?;

-- name: WorkflowFrom :one
SELECT * FROM workflows WHERE saved = ? AND origin = ?;

-- name: SavedWorkflows :many
SELECT * FROM workflows WHERE saved = TRUE ORDER BY name, id;

-- name: PutWorkflow :exec
INSERT INTO workflows (id, origin, saved, name, revision) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, revision = excluded.revision;

-- name: Revision :one
SELECT * FROM revisions WHERE workflow = ? AND number = ?;

-- name: RevisionDigest :one
SELECT digest FROM revisions WHERE workflow = ? AND number = ?;

-- name: Revisions :many
SELECT number, name, saved_at FROM revisions WHERE workflow = ? ORDER BY number DESC;

-- name: AddRevision :exec
INSERT INTO revisions (workflow, number, name, saved_at, digest, includes, source) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: DeleteUnusedRevision :exec
DELETE FROM revisions WHERE revisions.workflow = ? AND revisions.number = ?
  AND NOT EXISTS (SELECT 1 FROM workflows w WHERE w.id = revisions.workflow AND w.saved)
  AND NOT EXISTS (SELECT 1 FROM executions e WHERE e.workflow = revisions.workflow AND e.revision = revisions.number);
