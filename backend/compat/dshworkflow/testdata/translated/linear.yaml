baton: 1
name: Meeting notes to action list
nodes:
  start: {type: start}
  summarise:
    type: agent
    name: Summarise
    identity: Minute taker
    role: Reduce the meeting notes to the decisions that were made.
    input: |-
      Raw notes from one meeting.
      Ignore: Small talk.
    output: One bullet per decision.
    contract: {sections: [Decisions]}
    timeout: 5m
    on_failure: fail
  actions:
    type: agent
    name: List actions
    identity: Coordinator
    role: Turn each decision into a task with an owner.
    input: 'Constraint: Write "unassigned" when no owner is named.'
    timeout: 5m
    retries: 0
    on_failure: fail
  end: {type: end}
edges:
  - {from: start, to: summarise}
  - from: summarise
    to: actions
    instruction: Skip decisions that need no follow-up.
  - {from: actions, to: end}
layout:
  start: {x: 80, y: 200}
  summarise: {x: 300, y: 200}
  actions: {x: 520, y: 200}
  end: {x: 740, y: 200}
# The model deepseek-chat is retired, so the agent's own model is used.
