-- name: MarkUnseenAfter :execrows
INSERT OR IGNORE INTO unseen_revisions (workflow, number)
SELECT r.workflow, r.number FROM revisions r WHERE r.workflow = ? AND r.number > ?;

-- name: MarkSeen :exec
DELETE FROM unseen_revisions WHERE workflow = ? AND number = ?;

-- name: IsUnseen :one
SELECT EXISTS (SELECT 1 FROM unseen_revisions WHERE workflow = ? AND number = ?);

-- name: UnseenWorkflows :many
SELECT w.id FROM workflows w WHERE w.saved = TRUE
  AND EXISTS (SELECT 1 FROM unseen_revisions u WHERE u.workflow = w.id AND u.number = w.revision);

-- name: LastSeenRevision :one
SELECT r.number FROM revisions r WHERE r.workflow = ? AND r.number <= ?
  AND NOT EXISTS (SELECT 1 FROM unseen_revisions u WHERE u.workflow = r.workflow AND u.number = r.number)
ORDER BY r.number DESC LIMIT 1;

-- name: AgentDrafts :many
SELECT * FROM drafts WHERE by_agent = TRUE AND unkept = TRUE ORDER BY rowid DESC LIMIT ?;

-- name: TasksFollowing :many
SELECT id FROM tasks WHERE follows <> '' AND follows = ?;
