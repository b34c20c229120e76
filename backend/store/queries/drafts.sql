-- name: Draft :one
SELECT * FROM drafts WHERE id = ?;

-- name: DraftOf :one
SELECT * FROM drafts WHERE origin = ? AND by_agent = FALSE ORDER BY rowid LIMIT 1;

-- name: PutDraft :exec
INSERT INTO drafts (id, origin, version, step, conflicted, base, theirs, text, by_agent, unkept, kept) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET origin = excluded.origin, version = excluded.version, step = excluded.step,
  conflicted = excluded.conflicted, base = excluded.base, theirs = excluded.theirs, text = excluded.text,
  unkept = excluded.unkept, kept = excluded.kept;

-- name: DeleteDraftsOf :exec
DELETE FROM drafts WHERE origin = ?;

-- name: DraftStep :one
SELECT * FROM draft_steps WHERE draft = ? AND number = ?;

-- name: HasDraftStep :one
SELECT EXISTS (SELECT 1 FROM draft_steps WHERE draft = ? AND number = ?);

-- name: AddDraftStep :exec
INSERT INTO draft_steps (draft, number, gesture, at, removed, added) VALUES (?, ?, ?, ?, ?, ?);

-- name: TrimDraftSteps :exec
DELETE FROM draft_steps WHERE draft = sqlc.arg(draft) AND (number < sqlc.arg(oldest) OR number > sqlc.arg(newest));

-- name: EnableWorkflow :exec
UPDATE workflows SET enabled = ? WHERE id = ?;

-- name: RetireWorkflow :exec
UPDATE workflows SET saved = FALSE, enabled = TRUE, origin = 'deleted:' || id WHERE id = ?;

-- name: DeleteUnrunRevisions :exec
DELETE FROM revisions WHERE revisions.workflow = ?
  AND NOT EXISTS (SELECT 1 FROM executions e WHERE e.workflow = revisions.workflow AND e.revision = revisions.number);

-- name: NoteEditedImport :exec
INSERT INTO edited_imports (workflow, base) VALUES (?, ?) ON CONFLICT (workflow) DO NOTHING;

-- name: EditedImport :one
SELECT i.workflow, i.base, r.source FROM edited_imports i
JOIN workflows w ON w.id = i.workflow JOIN revisions r ON r.workflow = w.id AND r.number = w.revision
WHERE w.saved AND w.origin = ?;

-- name: RebaseEditedImport :exec
UPDATE edited_imports SET base = ? WHERE workflow = ?;
