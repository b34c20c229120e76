version: "2"
sql:
  - engine: sqlite
    schema: migrations
    queries: backend/store/queries
    gen:
      go:
        package: db
        out: backend/store/db
        omit_unused_structs: true
        emit_pointers_for_null_types: true
        overrides:
          - db_type: BLOB
            nullable: true
            go_type: github.com/sqlc-dev/pqtype.NullRawMessage
