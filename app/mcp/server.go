// Package mcp offers the service to agents, as tools of the Model Context Protocol. Every answer
// says what happened and what to call next. No tool makes a person's decision, and none runs what
// an agent has written before a person has enabled it.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"baton/backend/builder"
	"baton/backend/remedy"
	"baton/backend/service"
	"baton/backend/workflow"
)

const instructions = `Baton runs workflows of AI agents, shell checks and human reviews in a project folder.
To build one: draft_workflow (its description has the format), edit_workflow to repair or change it, dry_run_workflow to see where it goes, then create_workflow. To change a saved one: get_workflow, edit_workflow with its workflow_id (this makes a draft), then save_workflow with that draft_id.
Each of these answers with all problems and their fixes, so there is no need to validate in between. Nothing is saved unless an answer has persisted: true.
What you save is disabled until a person has seen the difference and enabled it. No tool enables a workflow or decides a review: tell the user what waits for them.
To run things: start_execution for an enabled workflow or a built-in template, start_delivery for a requirement, create_task for the board; then watch_execution.`

// Options is what a server knows of its process.
type Options struct {
	Version     string
	Dir         string // the project of a call that names none
	InExecution bool   // the client is an agent that Baton runs, which starts and steers nothing
}

type server struct {
	Options
	*sdk.Server
	svc *service.Service

	shown sync.Map // by workflow id, the revision that this client last read or saved
}

// NewServer returns a server whose executions this process drives.
func NewServer(svc *service.Service, options Options) *sdk.Server {
	s := &server{Options: options, svc: svc}
	s.Server = sdk.NewServer(&sdk.Implementation{Name: "baton", Title: "Baton", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions})
	s.addBuilderTools()
	s.addExecutionTools()
	s.addDeliveryTools()
	s.addTaskTools()
	return s.Server
}

// answer is what a tool says. The fields of data follow the others in the same object.
type answer struct {
	OK      bool   `json:"ok"`
	Message string `json:"message"`
	Next    string `json:"next"`

	data    any
	refused bool // it did not do what was asked
}

// reach is what a tool can do, which clients use to decide whether to ask their user.
type reach int

const (
	reads  reach = iota
	writes       // only adds to what Baton keeps
	steers       // sets agents and commands to work, or halts them
)

type tool struct {
	name, description string
	reach             reach
}

// add registers a tool. It reads the arguments itself, as the SDK would sort a graph's keys, and
// would refuse a slip without saying how to mend it.
func add[In any](s *server, t tool, handle func(context.Context, In) (answer, error)) {
	schema := schemaOf[In]()
	if t.name == "draft_workflow" { // its description has no room for the whole format
		schema.Properties["graph"].Description = builder.EdgesGuide
	}
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.reach == reads, DestructiveHint: new(t.reach == steers), OpenWorldHint: new(t.reach == steers)}
	s.AddTool(&sdk.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: hints},
		func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			var in In
			var a answer
			err := decode(request.Params.Arguments, schema, &in)
			if err == nil && t.reach == steers && s.InExecution {
				err = refuse("You are at work inside an execution of Baton, so you cannot start, stop or resume one. Say in your reply what is needed.")
			}
			if err == nil {
				a, err = handle(ctx, in)
			}
			if err != nil {
				a = failure(t.name, err, a.data)
			}
			return a.result()
		})
}

func refuse(format string, args ...any) error {
	return &service.InputError{Message: fmt.Sprintf(format, args...)}
}

// listers are the tools that stand for the commands which a refusal's usage names.
var listers = map[string]string{"`baton list`": "list_executions", "`baton task list`": "list_tasks", "`baton workflows`": "list_workflows", "`baton delivery list`": "list_deliveries"}

// failure keeps only the handles of what a tool had to say, so that the agent still knows where its work is.
func failure(name string, err error, said any) answer {
	built, _ := said.(service.Built)
	data := map[string]any{"persisted": false, "draft_id": built.DraftID, "workflow_id": built.WorkflowID}
	maps.DeleteFunc(data, func(_ string, value any) bool { return value == "" })
	a := answer{Message: "Baton failed: " + remedy.Add(err.Error()), Next: "Tell the user. The call was not at fault.", data: data, refused: true}
	if refusal, ok := errors.AsType[*service.InputError](err); ok {
		a.Message, a.Next = refusal.Message, "Nothing has changed. Do as the message says before you call "+name+" again."
		if strings.Contains(refusal.Usage, "--init") || strings.Contains(refusal.Usage, "`baton delivery settings") {
			a.Next = "Tell the user, as only they can settle this. In a terminal of their own: " + refusal.Usage
		}
		for command, lister := range listers {
			if strings.Contains(refusal.Usage, command) {
				a.Next = "Call " + lister + " to see what there is."
			}
		}
		if strings.Contains(refusal.Usage, "`baton workflows enable") {
			a.Next = "Ask the user to enable it, in Baton's window or in a terminal of their own: " + refusal.Usage
		}
		if len(refusal.Problems) > 0 {
			data["problems"] = refusal.Problems
		}
	}
	return a
}

func (a answer) result() (*sdk.CallToolResult, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // edges and conditions are full of < > &
	if err := errors.Join(encoder.Encode(a), encoder.Encode(a.data)); err != nil {
		return nil, err
	}
	object := bytes.TrimSpace(bytes.Replace(text.Bytes(), []byte("}\n{"), []byte(","), 1))
	return &sdk.CallToolResult{StructuredContent: json.RawMessage(object), Content: []sdk.Content{&sdk.TextContent{Text: string(object)}}, IsError: a.refused}, nil
}

// schemaOf keeps to the plainest JSON Schema, as some models' providers take no list of types.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[graph]():      {Type: "object", AdditionalProperties: &jsonschema.Schema{}},
		reflect.TypeFor[operations](): {Type: "array", Items: &jsonschema.Schema{Type: "object", AdditionalProperties: &jsonschema.Schema{}}},
	}})
	if err != nil {
		panic(err) // the types are this package's own
	}
	for _, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
	}
	return schema
}

// argumentAliases are names that agents guess, each with those that it may stand for.
var argumentAliases = map[string][]string{
	"flow_id": {"workflow_id"}, "workflow": {"workflow_id"}, "operations": {"ops"}, "input": {"request", "inputs"}, "cwd": {"dir"},
	"id": {"execution_id", "slug", "workflow_id"}, "run_id": {"execution_id"},
}

// needless are arguments that agents know from other builders. A person approves every save, whatever they say.
var needless = []string{"instruction", "require_approval"}

func decode(text json.RawMessage, schema *jsonschema.Schema, into any) error {
	var arguments map[string]json.RawMessage
	if len(text) > 0 && json.Unmarshal(text, &arguments) != nil {
		return refuse("The arguments must be an object.")
	}
	names := slices.Sorted(maps.Keys(schema.Properties))
	maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		at := slices.IndexFunc(argumentAliases[name], func(meant string) bool {
			property := schema.Properties[meant]
			return property != nil && arguments[meant] == nil && (property.Type == "object") == (arguments[name][0] == '{')
		})
		switch {
		case schema.Properties[name] != nil, schema.Properties["graph"] != nil && slices.Contains(needless, name):
		case at >= 0:
			arguments[argumentAliases[name][at]] = arguments[name]
			delete(arguments, name)
		default:
			return refuse("There is no argument %q%s. This tool takes: %s.", name, workflow.DidYouMean(name, names), strings.Join(names, ", "))
		}
	}
	for _, name := range schema.Required {
		if arguments[name] == nil {
			return refuse("The argument %s is missing. %s", name, schema.Properties[name].Description)
		}
	}
	text, _ = json.Marshal(arguments) //nolint:errchkjson // it was read as JSON
	err := json.Unmarshal(text, into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		for step := range strings.SplitSeq(mistyped.Field, ".") {
			if property := schema.Properties[step]; property != nil {
				return refuse("The argument %s must be of type %s, not %s. %s", step, property.Type, mistyped.Value, property.Description)
			}
		}
	}
	return err
}

// counted is a number with its noun.
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
