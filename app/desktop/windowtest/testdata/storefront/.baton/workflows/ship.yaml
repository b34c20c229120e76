baton: 1
name: Ship a change
description: Plans a change, makes and tests it, has it checked twice and sums it up.
nodes:
  start: {type: start}
  plan: {type: agent, name: Plan, identity: Tech lead, role: Plan the smallest change., access: read}
  code: {type: agent, name: Code, identity: Python developer, role: Carry out the plan., review: true}
  tests: {type: check, name: Tests, run: "grep -n 'min(' cart.py", access: read}
  quality: {type: agent, name: Quality, identity: Maintainer, role: Judge the code., access: read}
  security: {type: agent, name: Security, identity: Security engineer, role: Look for abuse., access: read}
  notes: {type: agent, name: Release notes, identity: Release writer, role: Sum up the change., access: read}
  end: {type: end}
edges:
  - {from: start, to: plan}
  - {from: plan, to: code}
  - {from: code, to: tests}
  - {from: tests, to: code, when: "!passed", max_iterations: 3}
  - {from: tests, to: quality, when: passed}
  - {from: tests, to: security, when: passed}
  - {from: quality, to: notes}
  - {from: security, to: notes}
  - {from: notes, to: end}
