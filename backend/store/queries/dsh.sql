-- name: PutDshDefinition :exec
INSERT INTO dsh_definitions (workflow, revision, definition) VALUES (?, ?, ?)
ON CONFLICT (workflow, revision) DO UPDATE SET definition = excluded.definition;

-- name: DshDefinition :one
SELECT revision, definition FROM dsh_definitions WHERE workflow = ? AND revision <= ? ORDER BY revision DESC LIMIT 1;

-- name: ForgetEditedImport :exec
DELETE FROM edited_imports WHERE workflow = ?;

-- name: RevisionTimes :one
SELECT CAST(min(saved_at) AS INTEGER) AS oldest, CAST(max(saved_at) AS INTEGER) AS newest FROM revisions WHERE workflow = ? AND number <= ?;

-- name: DshImport :one
SELECT digest FROM dsh_imports WHERE kind = ? AND id = ?;

-- name: PutDshImport :exec
INSERT INTO dsh_imports (kind, id, digest) VALUES (?, ?, ?) ON CONFLICT (kind, id) DO UPDATE SET digest = excluded.digest;

-- name: DshAnswers :many
SELECT * FROM dsh_answers;

-- name: PutDshAnswer :exec
INSERT INTO dsh_answers (kind, value, answer) VALUES (?, ?, ?) ON CONFLICT (kind, value) DO UPDATE SET answer = excluded.answer;

-- name: AdoptExecution :exec
UPDATE executions SET parent = ? WHERE seq = ?;

-- name: EndPastAttempt :exec
UPDATE attempts SET status = ?, superseded = ?, output = ?, tokens = ?, notices = ?, error = ?, ended_at = ?, worked = ? WHERE id = ?;
