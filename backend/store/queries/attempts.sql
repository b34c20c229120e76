-- name: AddAttempt :exec
INSERT INTO attempts (id, node, type, role, model, visit, try, inherited, started_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: NameModel :exec
UPDATE attempts SET model = ? WHERE id = ?;

-- name: MeterAttempt :exec
UPDATE attempts SET tokens = ?, calls = ? WHERE id = ?;

-- name: EndAttempt :exec
UPDATE attempts SET status = ?, output = ?, tokens = ?, calls = ?, exit = ?, files = ?, span = ?, error = ?, ended_at = ? WHERE id = ?;

-- name: NoticeAttempt :exec
UPDATE attempts SET notices = ? WHERE id = ?;

-- name: SupersedeAttempt :exec
UPDATE attempts SET superseded = TRUE WHERE id = ?;

-- name: Attempts :many
SELECT * FROM attempts WHERE id > @low AND id < @high ORDER BY id;

-- name: Attempt :one
SELECT * FROM attempts WHERE id = ?;

-- name: DeleteAttempts :exec
DELETE FROM attempts WHERE id > @low AND id < @high;

-- name: AddPrompt :exec
INSERT INTO prompts (id, text) VALUES (?, ?);

-- name: Prompt :one
SELECT text FROM prompts WHERE id = ?;

-- name: DeletePrompts :exec
DELETE FROM prompts WHERE id > @low AND id < @high;
