-- name: PutTask :exec
INSERT INTO tasks (id, project, archive, slug, type, place, needs, under_way, queued, follows, on_branch, mark, stamp, updated_at, words, card)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
  archive = excluded.archive, type = excluded.type, place = excluded.place, needs = excluded.needs, under_way = excluded.under_way,
  queued = excluded.queued, follows = excluded.follows, on_branch = excluded.on_branch, mark = excluded.mark, stamp = excluded.stamp,
  updated_at = excluded.updated_at, words = excluded.words, card = excluded.card;

-- name: PutTaskState :exec
INSERT INTO task_states (task, state) VALUES (?, ?) ON CONFLICT (task) DO UPDATE SET state = excluded.state;

-- name: Task :one
SELECT t.project, t.mark, s.state FROM tasks t JOIN task_states s ON s.task = t.id WHERE t.id = ?;

-- name: DeleteTask :exec
DELETE FROM tasks WHERE id = ?;

-- name: PutVanishedTask :exec
INSERT OR REPLACE INTO vanished_tasks (project, slug, archive, state) VALUES (?, ?, ?, ?);

-- name: VanishedTasks :many
SELECT archive, state FROM vanished_tasks WHERE project = ? AND slug = ? ORDER BY archive;

-- name: TaskBySlug :one
SELECT id FROM tasks WHERE project = ? AND slug = ? ORDER BY archive <> '', archive DESC LIMIT 1;

-- name: TaskStamps :many
SELECT id, archive, slug, stamp FROM tasks WHERE project = ?;

-- name: TaskProjects :many
SELECT DISTINCT project FROM tasks;

-- name: BoardRows :many
SELECT seq, archive, type, place, needs, updated_at, words FROM tasks
WHERE project = @project AND instr(words, CAST(@word AS TEXT)) > 0;

-- name: TaskCards :many
SELECT card FROM tasks WHERE seq IN (sqlc.slice('seqs')) ORDER BY updated_at DESC, seq DESC;

-- name: StaleTasks :many
SELECT t.id FROM tasks t LEFT JOIN executions e ON e.id = t.follows LEFT JOIN branches b ON b.id = e.branch
WHERE t.follows <> '' AND (t.mark < 0 OR e.id IS NULL OR e.busy OR (t.on_branch AND b.status <> 'open')
  OR EXISTS (SELECT 1 FROM entries n WHERE n.id = t.mark + 1)
  OR (t.under_way AND EXISTS (SELECT 1 FROM executions r WHERE r.parent = e.id)));

-- name: LastEntry :one
SELECT id FROM entries WHERE id > @low AND id < @high ORDER BY id DESC LIMIT 1;

-- name: QueuedTasks :many
SELECT id, project FROM tasks WHERE queued ORDER BY seq;

-- name: CountTasksUnderWay :one
SELECT count(*) FROM tasks WHERE project = @project AND under_way AND id <> @other_than;

-- name: AddTaskEvent :exec
INSERT INTO task_events (task, at, kind, subject, detail, note) VALUES (?, ?, ?, ?, ?, ?);

-- name: TaskEvents :many
SELECT * FROM task_events WHERE task = ? ORDER BY seq;

-- name: TaskSettings :one
SELECT settings FROM task_settings WHERE project = ?;

-- name: PutTaskSettings :exec
INSERT INTO task_settings (project, settings) VALUES (?, ?) ON CONFLICT (project) DO UPDATE SET settings = excluded.settings;
