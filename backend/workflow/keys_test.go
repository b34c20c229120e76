package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
)

func TestDescribe(t *testing.T) {
	format := workflow.Describe()

	t.Run("GivesEveryKeyAType", func(t *testing.T) {
		var check func([]workflow.Key)
		check = func(keys []workflow.Key) {
			for _, key := range keys {
				assert.NotEmpty(t, key.Type, "describeKey does not know %s", key.Name)
				check(key.Keys)
			}
		}
		check(format.Workflow)
		check(format.Edge)
		for _, kind := range format.Types {
			require.NotEmpty(t, format.Nodes[kind])
			check(format.Nodes[kind])
		}
	})

	t.Run("GivesTheDefaultsThatLoadFillsIn", func(t *testing.T) {
		required := map[string]string{"check": ", run: x", "map": ", over: '[1]', each: {type: agent}"}
		load := func(kind, more string) workflow.Node {
			text := fmt.Sprintf("{baton: 1, nodes: {s: {type: start}, n: {type: %s%s%s}, e: {type: end}}, edges: [{from: s, to: n}, {from: n, to: e}]}", kind, required[kind], more)
			flow, problems := workflow.Load(workflow.Source{Text: []byte(text)}, nil)
			require.Empty(t, problems, text)
			n := *flow.Node("n")
			n.In, n.Out, n.Over, n.OwnBudget = nil, nil, nil, false
			return n
		}
		for _, kind := range []string{"agent", "check", "human_task", "map"} {
			for _, key := range format.Nodes[kind] {
				if key.Default != "" {
					assert.Equal(t, load(kind, ""), load(kind, ", "+key.Name+": "+key.Default), "%s of %s", key.Name, kind)
				}
			}
		}
	})
}

const completed = `baton: 1
inputs: {depth: {type: select, options: [quick, deep]}}
nodes:
  start: {type: start}
  the-plan: {type: agent, contract: {verdict: v.md, schema: {properties: {steps: {type: array}}}}}
  build: {type: map, over: output.steps, each: {type: agent}}
  tests: {type: check, run: x}
  later: {type: agent}
  end: {type: end}
edges:
  - {from: start, to: the-plan}
  - {from: the-plan, to: build}
  - {from: build, to: tests}
  - {from: tests, to: build}
  - {from: tests, to: later, when: 'WHEN'}
  - {from: later, to: end}
`

func TestCompletions(t *testing.T) {
	load := func(when string) (*workflow.Workflow, []workflow.Problem) {
		return workflow.Load(workflow.Source{Text: []byte(strings.Replace(completed, "WHEN", when, 1))}, nil)
	}
	flow, problems := load("passed")
	require.Empty(t, problems)
	onEdge := flow.Completions(flow.Node("tests"), "when")

	t.Run("OfferWhatIsThereToRead", func(t *testing.T) {
		assert.Subset(t, onEdge, []string{"passed", "exhausted", `inputs.depth == "deep"`, `nodes["the-plan"].verdict == "accepted"`, `nodes["the-plan"].output.steps`})
		assert.NotContains(t, onEdge, "nodes.later.output")
		assert.Equal(t, "item", flow.Completions(flow.Node("build"), "key")[0])
		assert.Contains(t, flow.Completions(flow.Node("build"), "over"), "output.steps")
	})

	t.Run("OfferNothingThatValidationRefuses", func(t *testing.T) {
		for _, name := range onEdge {
			_, problems := load("(" + name + ") != nil")
			assert.Empty(t, problems, name)
		}
	})
}

func TestRenameReads(t *testing.T) {
	renamed := map[string]string{"a": "b-1", "b-1": "计划"}
	for expression, wanted := range map[string]string{
		`nodes.a.passed && nodes["b-1"].passed`:    `nodes["b-1"].passed && nodes.计划.passed`,
		`nodes?.a.output ?? nodes.ab.output (`:     `nodes["b-1"].output ?? nodes.ab.output (`,
		`output.nodes.a == "nodes.a" || mynodes.a`: `output.nodes.a == "nodes.a" || mynodes.a`,
	} {
		assert.Equal(t, wanted, workflow.RenameReads(expression, renamed))
	}
}
