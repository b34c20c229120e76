package service

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/store"
	"baton/backend/workflow"
)

const placeholderText = "A placeholder, given by the rehearsal."

// runInputs makes artifacts of what a person typed for a workflow's inputs.
func (s *Service) runInputs(declared []*workflow.RunInput, typed map[string][]string, plan store.Plan) ([]workflow.Artifact, error) {
	names := listOf(declared, func(input *workflow.RunInput) string { return input.Name })
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		if !slices.Contains(names, name) {
			return nil, refuse("The workflow has no input named %q.%s", name, didYouMean(name, names))
		}
	}
	var artifacts []workflow.Artifact
	var faults, usage []string
	for _, input := range declared {
		values := slices.DeleteFunc(slices.Clone(typed[input.Name]), func(value string) bool { return strings.TrimSpace(value) == "" })
		if len(values) == 0 && input.Default != nil {
			values = []string{*input.Default}
			if input.Type.FileBacked() && !filepath.IsAbs(values[0]) {
				values[0] = filepath.Join(plan.Dir, values[0])
			}
		}
		var artifact workflow.Artifact
		var err error
		switch {
		case len(values) > 0:
			artifact, err = s.runInput(input, values)
		case plan.Rehearsal:
			artifact, err = s.placeholder(input)
		case input.Required:
			err = refuse("The input %s is required. Give it a value.", input.Name)
			usage = append(usage, "Add --set "+input.Name+"=VALUE.")
		default:
			continue
		}
		if err != nil {
			faults = append(faults, messageOf(err))
		}
		artifacts = append(artifacts, artifact)
	}
	if len(faults) > 0 {
		return nil, refuseWithUsage(strings.Join(usage, " "), "%s", strings.Join(faults, "\n"))
	}
	return artifacts, nil
}

func (s *Service) runInput(input *workflow.RunInput, values []string) (workflow.Artifact, error) {
	if len(values) > 1 && input.Type != workflow.InputFiles {
		return workflow.Artifact{}, refuse("The input %s takes one value, and was given %d.", input.Name, len(values))
	}
	if !input.Type.FileBacked() {
		if err := vetText("input "+input.Name, values[0]); err != nil {
			return workflow.Artifact{}, err
		}
		return input.Parse(values[0])
	}
	for _, path := range values {
		if info, err := os.Stat(path); err == nil && info.IsDir() != (input.Type == workflow.InputDirectory) {
			return workflow.Artifact{}, refuse("The input %s is of type %s, and %s is not that.", input.Name, input.Type, path)
		}
	}
	artifact, err := s.store.Contents.Capture(input.Name, values...)
	if err != nil {
		return artifact, refuse("The input %s cannot be taken: %v.", input.Name, err)
	}
	if len(input.Kinds) > 0 && !slices.Contains(input.Kinds, artifact.Kind) {
		return artifact, refuse("The input %s accepts %v, and what it was given is of kind %s.", input.Name, input.Kinds, artifact.Kind)
	}
	return artifact, nil
}

func (s *Service) placeholder(input *workflow.RunInput) (workflow.Artifact, error) {
	switch input.Type {
	case workflow.InputNumber:
		return input.Parse("1")
	case workflow.InputBoolean:
		return input.Parse("true")
	case workflow.InputSelect:
		return input.Parse(input.Options[0])
	case workflow.InputJSON:
		return input.Parse("[]")
	case workflow.InputText:
		return input.Parse(placeholderText)
	default:
		hash, size, err := s.store.Contents.Put(strings.NewReader(placeholderText))
		artifact := workflow.Artifact{Name: input.Name, Kind: workflow.KindDirectory, Files: []workflow.File{{Path: "placeholder.txt", Hash: hash, Size: size}}}
		if input.Type == workflow.InputFile {
			artifact.Kind = workflow.KindFile
		}
		return artifact, err
	}
}
