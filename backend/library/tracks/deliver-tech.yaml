baton: 1
name: Delivery, tech tier
description: A refactoring, an optimisation or an upgrade. A change proposal, a blueprint, parallel development, QA and acceptance.
carry_counts: true
inputs:
  check: {label: The project's check command}
  stages: {type: json, label: The optional stages that run, default: [tech, qa, acceptance]}
  folder: {label: The folder for its documents, default: docs/baton/new}
  memory: {label: The file of the project's conventions, default: docs/baton/memory.md}
  clarification: {label: Questions and answers about the request}
nodes:
  start: {type: start}
  baseline: {preset: deliver-baseline}
  prd: {preset: deliver-tech-change}
  design: {preset: deliver-design}
  scaffold: {preset: deliver-scaffold}
  tech: {preset: deliver-blueprint}
  dev: {preset: deliver-dev}
  check: {preset: deliver-check}
  qa: {preset: deliver-qa}
  fix: {preset: deliver-fix}
  known_issues: {preset: deliver-known-issues}
  stuck: {preset: deliver-stuck}
  acceptance: {preset: deliver-acceptance}
  conditions: {preset: deliver-conditions}
  rejected: {preset: deliver-rejected}
  amend: {preset: deliver-amend}
  end: {type: end, name: Commit}
edges:
  - {from: start, to: baseline, artifacts: []}
  - {from: baseline, to: prd, artifacts: []}
  - {from: prd, to: design, artifacts: [output]}
  - {from: design, to: scaffold, artifacts: [output]}
  - {from: scaffold, to: tech, artifacts: [output]}
  - {from: tech, to: dev, artifacts: []}
  - {from: dev, to: check, artifacts: []}
  - {from: check, to: qa, when: "true"}
  # A failing check outranks QA, unless a person accepted that it fails on the base and no scaffold was to make it pass.
  - {from: qa, to: acceptance, when: blocking == 0 && (nodes.check.passed || !nodes.baseline.passed && "scaffold" not in inputs.stages), artifacts: [output]}
  - {from: qa, to: fix, when: round < 3, artifacts: [defects], mapping: {defects: defects}}
  - {from: qa, to: known_issues, artifacts: [defects]}
  - {from: fix, to: check, max_iterations: 3, artifacts: []}
  - {from: known_issues, to: stuck}
  - {from: acceptance, to: end, when: verdict == "accepted" && blocking == 0, artifacts: [output]}
  - {from: acceptance, to: conditions, when: 'verdict in ["accepted", "conditional"]'}
  - {from: acceptance, to: rejected}
  - {from: conditions, to: end, route: commit}
  - {from: conditions, to: amend, route: amend}
  - {from: stuck, to: amend}
  - {from: rejected, to: amend}
  - {from: amend, to: check, max_iterations: 10, artifacts: []}
layout:
  start: {x: 0, y: 11}
  baseline: {x: 116, y: 0}
  prd: {x: 332, y: 0}
  design: {x: 548, y: 0}
  scaffold: {x: 764, y: 0}
  tech: {x: 980, y: 0}
  dev: {x: 0, y: 240}
  check: {x: 216, y: 240}
  qa: {x: 464, y: 240}
  fix: {x: 332, y: 370}
  known_issues: {x: 548, y: 370}
  stuck: {x: 548, y: 470}
  acceptance: {x: 830, y: 240}
  conditions: {x: 1070, y: 370}
  rejected: {x: 830, y: 470}
  amend: {x: 830, y: 570}
  end: {x: 1200, y: 251}
  tech->dev: [{x: 1000, y: 140}, {x: 170, y: 140}]
