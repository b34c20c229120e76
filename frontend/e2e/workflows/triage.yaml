baton: 1
name: Triage
inputs:
  ticket: { type: number, label: Ticket, required: true }
  urgency: { type: select, label: Urgency, options: [low, high], default: low }
  notify: { type: boolean, label: Notify the team, default: yes }
nodes:
  start: { type: start }
  intake: { type: human_task, instructions: Read the **ticket** and say what it is about. }
  sorter: { type: agent, identity: Sorter, role: Sort it., routing: human }
  bug: { type: agent, identity: Bug fixer, role: Fix it. }
  docs: { type: agent, identity: Technical writer, role: Explain it. }
  tests: { type: check, run: "true" }
  end: { type: end }
edges:
  - { from: start, to: intake }
  - { from: intake, to: sorter }
  - { from: sorter, to: bug, route: bug }
  - { from: sorter, to: docs, route: docs }
  - { from: bug, to: tests, review: true }
  - { from: tests, to: end, when: exit_code == 7 }
  - { from: docs, to: end }
