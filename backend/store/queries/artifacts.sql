-- name: AddArtifact :exec
INSERT INTO artifacts (id, node, name, version, kind, author, size, created_at, files, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: LastArtifact :one
SELECT id FROM artifacts WHERE id > @low AND id < @high ORDER BY id DESC LIMIT 1;

-- name: InheritArtifacts :exec
INSERT INTO artifacts (id, node, name, version, kind, author, size, created_at, files, text)
SELECT a.id + CAST(@shift AS INTEGER), a.node, a.name, a.version, a.kind, a.author, a.size, a.created_at, a.files, a.text
FROM artifacts a WHERE a.id > @low AND a.id < @high;

-- name: Artifacts :many
SELECT node, name, version, kind, author, size, created_at, files FROM artifacts WHERE id > @low AND id < @high ORDER BY id;

-- name: Outputs :many
SELECT node, version, kind, files, text FROM artifacts WHERE id > @low AND id < @high AND name = 'output';

-- name: FirstArtifact :one
SELECT * FROM artifacts WHERE id > @low AND id < @high ORDER BY id LIMIT 1;

-- name: ArtifactUpTo :one
SELECT * FROM artifacts WHERE id > @low AND id < @high AND node = @node AND name = @name AND version <= @version ORDER BY id DESC LIMIT 1;

-- name: DeleteArtifacts :exec
DELETE FROM artifacts WHERE id > @low AND id < @high;

-- name: NeedContent :exec
INSERT OR IGNORE INTO contents (execution, hash) VALUES (?, ?);

-- name: InheritContents :exec
INSERT INTO contents (execution, hash) SELECT CAST(@heir AS INTEGER), c.hash FROM contents c WHERE c.execution = @parent;

-- name: ContentNeeded :one
SELECT CAST(EXISTS (SELECT 1 FROM contents WHERE hash = ?) AS BOOLEAN);

-- name: DeleteContents :exec
DELETE FROM contents WHERE execution = ?;
