baton: 1
name: Choose an event venue
nodes:
  start: {type: start}
  cost:
    type: agent
    name: Cost
    identity: Treasurer
    role: Compare the venues on total price.
    timeout: 5m
    retries: 2
    on_failure: fail
  access:
    type: agent
    name: Access
    identity: Travel planner
    role: Compare the venues on transport links and step-free entry.
    timeout: 5m
    retries: 0
    on_failure: fail
  choose:
    type: agent
    name: Choose
    identity: Organiser
    role: Pick one venue and give the two reasons that decided it.
    timeout: 5m
    retries: 0
    on_failure: fail
  end: {type: end}
edges:
  - {from: start, to: cost}
  - {from: start, to: access}
  - {from: cost, to: choose}
  - {from: access, to: choose}
  - {from: choose, to: end}
layout:
  start: {x: 80, y: 200}
  cost: {x: 300, y: 100}
  access: {x: 300, y: 300}
  choose: {x: 520, y: 200}
  end: {x: 740, y: 200}
# The model deepseek-chat is retired, so the agent's own model is used.
# The model deepseek-reasoner is retired, so the agent's own model is used.
# choose Baton has no setting like temperature, so it was left out.
# choose Baton has no setting like maxTokens, so it was left out.
