baton: 1
name: Sort a support ticket
nodes:
  start: {type: start}
  sort:
    type: agent
    name: Sort
    identity: Help desk
    role: Decide whether the ticket is about billing or a defect.
    format: json
    contract:
      schema:
        type: object
        required: [route, summary]
        properties: {route: {type: string, enum: [billing, defect]}, summary: {type: string}}
    timeout: 5m
    on_failure: fail
    routing: agent
  billing:
    type: agent
    name: Billing
    identity: Accounts clerk
    role: Explain the charge and say whether a refund is due.
    timeout: 5m
    retries: 0
    on_failure: fail
  defect:
    type: agent
    name: Defect
    identity: Support engineer
    role: Suggest a workaround and list the details still needed.
    timeout: 5m
    retries: 0
    on_failure: fail
  reply:
    type: agent
    name: Reply
    identity: Correspondent
    role: Write a friendly answer from whichever finding arrives.
    timeout: 5m
    retries: 0
    on_failure: fail
  end: {type: end}
edges:
  - {from: start, to: sort}
  - {from: sort, to: billing, route: billing}
  - {from: sort, to: defect, route: defect}
  - {from: billing, to: reply}
  - {from: defect, to: reply}
  - {from: reply, to: end}
layout:
  start: {x: 80, y: 200}
  sort: {x: 300, y: 200}
  billing: {x: 520, y: 100}
  defect: {x: 520, y: 300}
  reply: {x: 740, y: 200}
  end: {x: 960, y: 200}
# The model deepseek-chat is retired, so the agent's own model is used.
