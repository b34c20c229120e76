-- name: PutProject :exec
INSERT INTO projects (dir, opened_at) VALUES (?, ?) ON CONFLICT (dir) DO UPDATE SET opened_at = excluded.opened_at;

-- name: Projects :many
SELECT dir FROM projects ORDER BY opened_at DESC LIMIT ?;

-- name: Permit :exec
INSERT OR IGNORE INTO permissions (dir, permission) SELECT CAST(@dir AS TEXT), r.permission FROM reviews r WHERE r.id = @review;

-- name: Permissions :many
SELECT permission FROM permissions WHERE dir = ? ORDER BY permission;

-- name: ForgetPermission :execrows
DELETE FROM permissions WHERE dir = ? AND permission = ?;
