baton: 1
name: Solo
nodes:
  start: {type: start}
  worker: {type: agent, identity: Worker, role: Do as asked., retries: 0}
  end: {type: end}
edges:
  - {from: start, to: worker}
  - {from: worker, to: end}
