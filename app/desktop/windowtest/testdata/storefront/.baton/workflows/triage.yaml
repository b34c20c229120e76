baton: 1
name: Triage a bug report
nodes:
  start: {type: start}
  diagnose: {type: agent, name: Diagnose, identity: Support engineer, role: Find the cause., access: read, review: true}
  end: {type: end}
edges:
  - {from: start, to: diagnose}
  - {from: diagnose, to: end}
