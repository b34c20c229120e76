-- +goose Up

-- Lists go by when an execution began. That is not the order of seq once history has been imported.
DROP INDEX executions_by_workflow;
CREATE INDEX executions_by_workflow ON executions (workflow, started_at);
CREATE INDEX executions_by_start ON executions (started_at);
