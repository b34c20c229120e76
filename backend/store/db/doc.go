// Package db is the queries of the folder beside it, as sqlc generates them. Run `sqlc generate`
// after changing a query or a migration.
package db
