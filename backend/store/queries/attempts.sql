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
SELECT preamble, text FROM prompts WHERE id = ?;

-- name: SetPreamble :exec
UPDATE prompts SET preamble = ? WHERE id = ?;

-- name: LastPreamble :one
-- Only an attempt that got as far as its model counts.
SELECT preamble FROM attempts JOIN prompts ON prompts.id = attempts.id
WHERE attempts.id > @low AND attempts.id < @high AND node = @node AND preamble != '' AND (calls > 0 OR status = 'completed')
ORDER BY attempts.id DESC LIMIT 1;

-- name: DeletePrompts :exec
DELETE FROM prompts WHERE id > @low AND id < @high;
