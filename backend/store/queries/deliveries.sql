-- name: NextDeliveryNumber :one
SELECT CAST(coalesce(max(number), 0) + 1 AS INTEGER) FROM deliveries WHERE project = ?;

-- name: PutDelivery :exec
INSERT INTO deliveries (id, project, number, asks, live, mark, state) VALUES (?, ?, ?, ?, FALSE, '', ?)
ON CONFLICT (id) DO UPDATE SET asks = excluded.asks, state = excluded.state;

-- name: MarkDelivery :exec
UPDATE deliveries SET live = ?, mark = ? WHERE id = ?;

-- name: Delivery :one
SELECT * FROM deliveries WHERE id = ?;

-- name: DeliveryNumbered :one
SELECT id FROM deliveries WHERE project = ? AND number = ?;

-- name: AskingDeliveries :many
SELECT state FROM deliveries WHERE asks ORDER BY seq;

-- name: LiveDeliveries :many
SELECT id, mark FROM deliveries WHERE live;

-- name: DeleteDelivery :exec
DELETE FROM deliveries WHERE id = ?;

-- name: ExecutionsOfDelivery :many
SELECT * FROM executions WHERE delivery = ? AND delivery <> '' ORDER BY seq;

-- name: AddDeliveryCard :exec
INSERT INTO delivery_cards (delivery, project, lane, place, needs, updated_at, words, card) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteDeliveryCards :exec
DELETE FROM delivery_cards WHERE delivery = ?;

-- name: DeliveryCardRows :many
SELECT id, lane, place, needs, words FROM delivery_cards
WHERE (CAST(@project AS TEXT) = '' OR project = @project) AND instr(words, CAST(@word AS TEXT)) > 0
ORDER BY lane DESC, place DESC, updated_at DESC;

-- name: DeliveryCard :one
SELECT card FROM delivery_cards WHERE id = ?;

-- name: DeliverySettings :one
SELECT settings FROM delivery_settings WHERE project = ?;

-- name: PutDeliverySettings :exec
INSERT INTO delivery_settings (project, settings) VALUES (?, ?) ON CONFLICT (project) DO UPDATE SET settings = excluded.settings;
