-- name: Versions :many
SELECT name, version, size, created_at FROM artifacts WHERE id > @low AND id < @high AND node = @node ORDER BY id;

-- name: VersionContents :many
SELECT node, name, files, text FROM artifacts WHERE id > @low AND id < @high ORDER BY id;
