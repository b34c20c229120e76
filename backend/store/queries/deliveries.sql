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
SELECT CAST(json_remove(CAST(state AS TEXT), '$.requirement', '$.cards', '$.progress') AS BLOB) FROM deliveries WHERE asks ORDER BY seq;

-- name: LiveDeliveries :many
-- With the last execution of each, and the last entry in the span of that.
SELECT d.id, d.mark, e.id AS execution,
  CAST(coalesce((SELECT max(n.id) FROM entries n WHERE n.id > e.seq * @span AND n.id < (e.seq + 1) * @span), 0) AS INTEGER) AS entry
FROM deliveries d LEFT JOIN executions e ON e.seq = (SELECT max(x.seq) FROM executions x WHERE x.delivery = d.id AND x.delivery <> '')
WHERE d.live;

-- name: DeleteDelivery :exec
DELETE FROM deliveries WHERE id = ?;

-- name: ExecutionsOfDelivery :many
SELECT * FROM executions WHERE delivery = ? AND delivery <> '' ORDER BY seq;

-- name: AddDeliveryCard :exec
INSERT INTO delivery_cards (delivery, project, lane, place, needs, updated_at, words, card) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteDeliveryCards :exec
DELETE FROM delivery_cards WHERE delivery = ?;

-- name: CardTallies :many
SELECT * FROM card_tallies WHERE (CAST(@project AS TEXT) = '' OR project = @project) AND cards > 0;

-- name: TalliedCards :many
SELECT id, updated_at, words FROM delivery_cards
WHERE project = @project AND lane = @lane AND place = @place AND needs = @needs AND instr(words, CAST(@word AS TEXT)) > 0
ORDER BY updated_at DESC LIMIT sqlc.arg('limit');

-- name: DeliveryCard :one
SELECT card FROM delivery_cards WHERE id = ?;

-- name: DeliverySettings :one
SELECT settings FROM delivery_settings WHERE project = ?;

-- name: PutDeliverySettings :exec
INSERT INTO delivery_settings (project, settings) VALUES (?, ?) ON CONFLICT (project) DO UPDATE SET settings = excluded.settings;
