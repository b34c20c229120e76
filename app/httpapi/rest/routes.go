package rest

import (
	"net/http"
	"reflect"

	"baton/backend/compat/dshevents"
)

func (s *server) routes() []route {
	const notFound, conflict = http.StatusNotFound, http.StatusConflict
	return []route{
		operation("GET /api/health", "health", "Say how this server is set up", s.health),
		operation("GET /api/models", "listModels", "List the default agent's models", s.models, notFound),
		operation("GET /api/frames", "listFrames", "Give the last that agents streamed", s.frames),
		operation("POST /api/pick-directory", "pickDirectory", "Answer as for a cancelled folder dialog", s.pickDirectory),
		operation("GET /api/openapi.json", "openAPI", "Describe this API", s.openAPI),

		operation("GET /api/workflows", "listWorkflows", "List the saved workflows", s.workflows),
		operation("POST /api/workflows", "saveWorkflow", "Create or replace a workflow", s.save),
		operation("POST /api/workflows/validate", "validateWorkflow", "Check a definition", s.validate),
		operation("POST /api/workflows/import", "importWorkflow", "Save a definition from elsewhere", s.importWorkflow),
		operation("GET /api/workflows/{id}?version", "getWorkflow", "Give a workflow's definition", s.workflow, notFound),
		operation("GET /api/workflows/{id}/versions", "listVersions", "List a workflow's revisions, newest first", s.versions),
		operation("DELETE /api/workflows/{id}", "deleteWorkflow", "Stop a workflow's executions, and delete them with it", s.deleteWorkflow, conflict),
		operation("POST /api/workflows/{id}/run", "run", "Start an execution", s.start, notFound),
		operation("POST /api/workflows/{id}/rework", "rework", "Start an execution at a node of an ended one", s.rework, notFound),

		operation("GET /api/executions?workflowId&limit&before", "listExecutions", "List executions, newest first", s.executions),
		operation("GET /api/executions/{id}", "getExecution", "Give an execution's state", s.execution, notFound),
		operation("DELETE /api/executions/{id}", "deleteExecution", "Delete an ended execution", s.deleteExecution, notFound, conflict),
		operation("POST /api/executions/{id}/control", "control", "Pause, resume, stop or step", s.control),
		operation("POST /api/executions/{id}/review", "review", "Decide a review task", s.review),
		operation("POST /api/executions/{id}/review-all", "reviewAll", "Decide every gate that waits", s.reviewAll),
		operation("POST /api/executions/{id}/human-task", "completeHumanTask", "Give a human task its result", s.humanTask),
		operation("POST /api/executions/{id}/artifacts/restore", "restore", "Make an earlier output the newest", s.restore),
		operation("POST /api/executions/{id}/artifacts/diff", "diff", "Compare two versions of an output", s.diff, notFound),
		operation("POST /api/executions/{id}/artifacts/code-diff", "codeDiff", "Compare two versions of the files that a node changed", s.codeDiff, notFound),
		operation("POST /api/executions/{id}/artifacts/code-file", "codeFile", "Give a file that a node changed", s.codeFile, notFound),
		operation("POST /api/executions/{id}/artifacts/code-edit", "codeEdit", "Rewrite files that are under review", s.codeEdit),

		operation("GET /api/templates", "listTemplates", "List the templates, the built-in ones first", s.templates),
		operation("GET /api/templates/{id}", "getTemplate", "Give a template", s.template, notFound),
		operation("POST /api/templates", "saveTemplate", "Keep a definition as a template", s.saveTemplate),
		operation("DELETE /api/templates/{id}", "deleteTemplate", "Delete one of the user's templates", s.deleteTemplate),
		operation("POST /api/templates/{id}/instantiate", "instantiate", "Save a template as a new workflow", s.instantiate, notFound),
		operation("GET /api/presets", "listPresets", "List the node presets", s.presets),
		operation("GET /api/presets/{id}", "getPreset", "Give a preset", s.preset, notFound),
		operation("POST /api/presets", "savePreset", "Keep a node as a preset", s.savePreset),
		operation("DELETE /api/presets/{id}", "deletePreset", "Delete one of the user's presets", s.deletePreset, notFound),

		{
			pattern: "GET /api/events?executionId", name: "events", summary: "Stream what executions do, each message's data being one event",
			in: reflect.TypeFor[none](), out: reflect.TypeFor[dshevents.Event](), serve: s.events,
		},
	}
}
