baton: 1
name: Restock the store room
inputs:
  site: {type: select, label: Site, required: true, options: [North, South]}
  budget: {type: number, label: Budget, default: 500}
  urgent: {type: boolean}
nodes:
  start: {type: start}
  plan:
    type: agent
    name: Plan the count
    identity: Stock planner
    role: List the shelves that need counting this week.
    timeout: 5m
    retries: 0
    on_failure: fail
  count:
    type: human_task
    name: Count the shelves
    instructions: 'Count each listed shelf and enter one "item: quantity" line per item.'
  order:
    type: agent
    name: Write the order
    identity: Buyer
    role: Order enough of each counted item to last a month.
    timeout: 5m
    retries: 0
    on_failure: fail
  end: {type: end}
edges:
  - {from: start, to: plan}
  - {from: plan, to: count}
  - {from: count, to: order}
  - {from: order, to: end}
layout:
  start: {x: 80, y: 200}
  plan: {x: 300, y: 200}
  count: {x: 520, y: 200}
  order: {x: 740, y: 200}
  end: {x: 960, y: 200}
# The model deepseek-chat is retired, so the agent's own model is used.
