-- name: PutDshOriginal :exec
INSERT OR REPLACE INTO dsh_originals (ref, digest, original) VALUES (?, ?, ?);

-- name: DshOriginal :one
SELECT original FROM dsh_originals WHERE ref = ? AND digest = ?;

-- name: DeleteDshOriginal :exec
DELETE FROM dsh_originals WHERE ref = ?;

-- name: WholeArtifacts :many
SELECT * FROM artifacts WHERE id > @low AND id < @high ORDER BY id;

-- name: Glimpses :many
SELECT e.id, e.seq,
  CAST(coalesce((SELECT substr(a.text, 1, 120) FROM artifacts a WHERE a.id > e.seq << 32 AND a.id < (e.seq + 1) << 32 ORDER BY a.id LIMIT 1), '') AS TEXT) AS request,
  CAST(coalesce((SELECT n.at FROM entries n WHERE n.id > e.seq << 32 AND n.id < (e.seq + 1) << 32 ORDER BY n.id DESC LIMIT 1), e.started_at) AS INTEGER) AS updated_at
FROM executions e WHERE e.id IN (sqlc.slice('ids'));

-- name: RankOfExecution :one
SELECT count(*) FROM executions WHERE workflow = @workflow AND started_at <= @started_at AND (started_at < @started_at OR seq <= @seq);
