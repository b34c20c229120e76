package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/builder"
	"baton/backend/library"
	"baton/backend/store"
	"baton/backend/workflow"
)

func (s *Service) gates(ctx context.Context) *builder.Gates {
	return builder.NewGates(ctx, builder.Machine{
		Agents: func() (names []string, byDefault string, err error) {
			statuses, err := s.roster.Statuses(ctx)
			for _, status := range statuses {
				if names = append(names, status.Name); status.Default {
					byDefault = status.Name
				}
			}
			return names, byDefault, err
		},
		Agent:   s.roster.Get,
		Command: func(n *workflow.Node) error { return s.vetCommand(ctx, n) },
	})
}

// SearchCatalogue finds what a workflow can use, of some kinds or with none of all. Listing models starts the agents.
func (s *Service) SearchCatalogue(ctx context.Context, query string, kinds ...string) (builder.Catalogue, error) {
	gates := s.gates(ctx)
	var all builder.Catalogue
	if len(kinds) == 0 {
		kinds = builder.Kinds
	}
	for _, kind := range kinds {
		var part builder.Catalogue
		var err error
		switch kind {
		case builder.KindNodeType:
			part.Entries = builder.NodeTypes()
		case builder.KindPreset, builder.KindTemplate:
			part.Entries, err = s.libraryEntries(ctx, gates, kind)
		case builder.KindAgent:
			part = gates.Agents()
		case builder.KindModel:
			part = gates.Models()
		default:
			err = refuse("%q is not a kind.%s Use %s, or leave it out.", kind, didYouMean(kind, builder.Kinds), strings.Join(builder.Kinds, ", "))
		}
		if err != nil {
			return all, err
		}
		all.Entries, all.NotChecked = append(all.Entries, part.Entries...), slices.Compact(append(all.NotChecked, part.NotChecked...))
	}
	return all.Search(query), nil
}

const aroundOneNode = `{"baton": 1, "nodes": {"start": {"type": "start"}, "it": %s, "end": {"type": "end"}},
	"edges": [{"from": "start", "to": "it"}, {"from": "it", "to": "end"}]}`

// libraryEntries puts each preset or template through the gates, as the one node of a workflow.
func (s *Service) libraryEntries(ctx context.Context, gates *builder.Gates, kind string) ([]builder.Entry, error) {
	list, use := s.library.Presets, func(id string) []string { return []string{"preset", id} }
	if kind == builder.KindTemplate {
		list, use = s.library.Templates, func(id string) []string {
			return []string{"type", "subworkflow", "workflow", library.TemplatePrefix + id}
		}
	}
	listed, err := list()
	from, failure := s.origin(ctx, OriginNew)
	return listOf(listed, func(entry library.Entry) builder.Entry {
		node := builder.Use(use(entry.ID)...)
		text := fmt.Appendf(nil, aroundOneNode, node)
		_, flow, problems := store.Gather(workflow.Source{Text: text}, s.resolver(ctx, from))
		return builder.Entry{
			CannotRun: gates.Check(text, flow, problems).CannotRun(), Kind: kind, ID: entry.ID, Name: entry.Name, Description: entry.Description, Use: node,
		}
	}), errors.Join(err, failure)
}
