baton: 1
name: Check an expense claim
nodes:
  start: {type: start}
  check:
    type: agent
    name: Check
    identity: Expenses checker
    role: Say whether the claim is complete and list anything missing.
    format: json
    contract:
      schema:
        type: object
        required: [complete, missing]
        properties: {complete: {type: boolean}, missing: {type: array, items: {type: string}}}
    timeout: 5m
    on_failure: fail
    routing: condition
  confirm:
    type: agent
    name: Confirm
    identity: Payments clerk
    role: Tell the claimant the claim will be paid.
    timeout: 5m
    retries: 0
    on_failure: fail
  chase:
    type: agent
    name: Chase
    identity: Payments clerk
    role: Ask the claimant for each missing item.
    timeout: 5m
    retries: 0
    on_failure: fail
  end: {type: end}
edges:
  - {from: start, to: check}
  - {from: check, to: confirm, when: output.complete == true}
  - {from: check, to: chase, when: output.complete == false}
  - {from: confirm, to: end}
  - {from: chase, to: end}
layout:
  start: {x: 80, y: 200}
  check: {x: 300, y: 200}
  confirm: {x: 520, y: 100}
  chase: {x: 520, y: 300}
  end: {x: 740, y: 200}
# The model deepseek-chat is retired, so the agent's own model is used.
# check The node has no artifact named missing, so its whole output crosses the edge.
