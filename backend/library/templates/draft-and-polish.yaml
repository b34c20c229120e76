baton: 1
name: Draft and polish
description: A writer revises a text until a critic approves it, or until the third draft is done.
nodes:
  start: {type: start}
  writer:
    type: agent
    name: Writer
    identity: Writer with a plain, exact style
    role: >-
      Write the text that the request asks for. Decide who will read it and what they should take from it, and lead
      with that. When the critic has sent notes, revise your last draft: settle every note and keep what already works.
    input: The request and, from the second round, the critic's notes.
    output: The whole text, ready to use, with no remarks before or after it.
    access: read
  critic:
    type: agent
    name: Critic
    identity: Demanding editor
    role: >-
      Judge the draft against the request: is it true, complete, well ordered and free of padding? Choose `revise`
      only for a fault that a reader would notice. Choose `approve` when all that remains is a matter of taste.
    input: The latest draft.
    output: >-
      Up to three notes, the weightiest first, each quoting the passage and saying what would mend it. When you
      approve, one sentence on why it is ready.
    access: read
    routing: agent
  end: {type: end}
edges:
  - {from: start, to: writer}
  - {from: writer, to: critic}
  - {from: critic, to: writer, route: revise, max_iterations: 3}
  - {from: critic, to: end, route: approve}
  # The third draft stands, with the critic's last notes beside it.
  - {from: critic, to: end, when: exhausted}
