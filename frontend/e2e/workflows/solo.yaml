baton: 1
name: One agent
nodes:
  start: { type: start }
  helper: { type: agent, identity: Assistant, role: Do as asked., retries: 0, budget: 1000 }
  end: { type: end }
edges:
  - { from: start, to: helper }
  - { from: helper, to: end }
