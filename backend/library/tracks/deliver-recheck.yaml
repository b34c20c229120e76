baton: 1
name: Check before merging
description: Runs the project's check on a delivery's branch, once the newer base has been brought in.
inputs:
  check: {label: The project's check command, required: true}
  tolerated: {type: boolean, label: A person accepted that it fails on the base, default: false}
nodes:
  start: {type: start, routing: condition}
  check: {preset: deliver-check, run_from: inputs.check}
  tolerant: {preset: deliver-check, run_from: inputs.check, on_failure: wait}
  end: {type: end, name: Merge}
edges:
  - {from: start, to: tolerant, when: inputs.tolerated, artifacts: []}
  - {from: start, to: check, artifacts: []}
  - {from: check, to: end}
  - {from: tolerant, to: end}
