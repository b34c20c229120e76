baton: 1
name: Delivery, patch tier
description: A one-line fix, a constant or a typo. It is confirmed and made, and the project's check decides.
carry_counts: true
inputs:
  check: {label: The project's check command}
  stages: {type: json, label: The optional stages that run, default: []}
  folder: {label: The folder for its documents, default: docs/baton/new}
  memory: {label: The file of the project's conventions, default: docs/baton/memory.md}
  clarification: {label: Questions and answers about the request}
nodes:
  start: {type: start}
  baseline: {preset: deliver-baseline}
  prd: {preset: deliver-confirm, routing: condition}
  unconfirmed:
    type: human_task
    name: Not a patch
    instructions: The request does not seem to apply as a patch. Accept to go on all the same, with what you write here, or terminate.
    actions: [accept, reject, terminate]
  design: {preset: deliver-design}
  scaffold: {preset: deliver-scaffold}
  dev: {preset: deliver-patch}
  check: {preset: deliver-check, routing: condition}
  fix: {preset: deliver-repair}
  stuck: {preset: deliver-stuck}
  amend: {preset: deliver-amend}
  end: {type: end, name: Commit}
edges:
  - {from: start, to: baseline, artifacts: []}
  - {from: baseline, to: prd, artifacts: []}
  - {from: prd, to: design, when: output.applies}
  - {from: prd, to: unconfirmed}
  - {from: unconfirmed, to: design}
  - {from: design, to: scaffold, artifacts: [output]}
  - {from: scaffold, to: dev, artifacts: []}
  - {from: dev, to: check, artifacts: []}
  - {from: check, to: end, when: passed || !nodes.baseline.passed && "scaffold" not in inputs.stages, artifacts: []}
  - {from: check, to: fix, when: "!passed && round < 3"}
  - {from: check, to: stuck, when: "!passed"}
  - {from: fix, to: check, max_iterations: 3, artifacts: []}
  - {from: stuck, to: amend}
  - {from: amend, to: check, max_iterations: 10, artifacts: []}
layout:
  start: {x: 0, y: 11}
  baseline: {x: 116, y: 0}
  prd: {x: 332, y: 0}
  unconfirmed: {x: 506, y: 90}
  design: {x: 680, y: 0}
  scaffold: {x: 896, y: 0}
  dev: {x: 0, y: 260}
  check: {x: 216, y: 260}
  fix: {x: 400, y: 400}
  stuck: {x: 680, y: 370}
  amend: {x: 896, y: 370}
  end: {x: 896, y: 271}
  scaffold->dev: [{x: 910, y: 190}, {x: 170, y: 190}]
