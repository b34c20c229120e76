baton: 1
name: Customer notice with sign-off
nodes:
  start: {type: start}
  draft:
    type: agent
    name: Draft
    identity: Support writer
    role: Write a short notice telling customers about the planned downtime.
    timeout: 5m
    retries: 0
    on_failure: fail
  translate:
    type: agent
    name: Translate
    identity: Translator
    role: Put the approved notice into Spanish. Keep dates and times unchanged.
    timeout: 5m
    retries: 0
    on_failure: fail
  end: {type: end}
edges:
  - {from: start, to: draft}
  - {from: draft, to: translate, review: true}
  - {from: translate, to: end}
layout:
  start: {x: 80, y: 200}
  draft: {x: 310, y: 120}
  translate: {x: 540, y: 280}
  end: {x: 740, y: 200}
# The model deepseek-chat is retired, so the agent's own model is used.
