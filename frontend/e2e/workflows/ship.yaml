baton: 1
name: Ship a change
nodes:
  start: { type: start }
  build: { type: check, name: Build, run: "echo built >> log.txt; cat word > out.txt; cat word" }
  lint: { type: check, name: Lint, access: read, run: sleep 0.1 }
  types: { type: check, name: Types, access: read, run: sleep 0.6 }
  tests: { type: check, name: Tests, access: read, run: "test $(wc -l < log.txt) -ge 2" }
  gate: { type: human_task, name: Sign-off, instructions: Read the diff. }
  end: { type: end }
edges:
  - { from: start, to: build }
  - { from: build, to: lint }
  - { from: build, to: types }
  - { from: lint, to: tests }
  - { from: types, to: tests }
  - { from: tests, to: build, when: "!passed" }
  - { from: tests, to: gate, when: passed }
  - { from: gate, to: end }
