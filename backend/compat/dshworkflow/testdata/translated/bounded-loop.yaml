baton: 1
name: Tighten a tagline
nodes:
  start: {type: start}
  propose:
    type: agent
    name: Propose
    identity: Copywriter
    role: Offer one tagline for the product. If there is feedback, act on it.
    timeout: 5m
    retries: 0
    on_failure: fail
  judge:
    type: agent
    name: Judge
    identity: Brand editor
    role: 'Name the weakest word. Finish with the line "route: again" or "route: done".'
    timeout: 5m
    on_failure: fail
    routing: agent
  end: {type: end}
edges:
  - {from: start, to: propose}
  - {from: propose, to: judge}
  - {from: judge, to: propose, route: again, max_iterations: 3}
  - {from: judge, to: end, route: done}
layout:
  start: {x: 80, y: 200}
  propose: {x: 300, y: 200}
  judge: {x: 520, y: 200}
  end: {x: 740, y: 200}
  judge->propose: [{x: 595, y: 130}, {x: 374.5, y: 130}]
# The model deepseek-chat is retired, so the agent's own model is used.
