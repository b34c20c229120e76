baton: 1
name: Broken
nodes:
  start: { type: start }
  coder: { type: agent, identity: Developer, role: Code., retrys: 2 }
  end: { type: end }
edges:
  - { from: start, to: coder }
  - { from: coder, to: end }
