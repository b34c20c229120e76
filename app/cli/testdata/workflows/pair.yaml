baton: 1
name: Plan and build
nodes:
  start: {type: start}
  planner: {type: agent, identity: Planner, role: Draw up the plan., review: true, backoff: 10ms}
  builder: {type: agent, identity: Builder, role: Carry the plan out.}
  end: {type: end}
edges:
  - {from: start, to: planner}
  - {from: planner, to: builder}
  - {from: builder, to: end}
