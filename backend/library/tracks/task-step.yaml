baton: 1
name: Task step
description: One step of a task's checklist. An agent does it, and then Baton runs its command or a person signs it off.
inputs:
  item: {type: json, label: The step, required: true}
nodes:
  start: {type: start, routing: condition}
  held:
    type: human_task
    name: Blocked
    instructions: |-
      The step "{{inputs.item.title}}" is blocked: {{inputs.item.blockedReason}}

      Accept once it can go on. What you write goes to the agent.
    actions: [accept, terminate]
  work:
    type: agent
    name: Do the step
    identity: Senior developer who carries out one step of an agreed plan
    role: >-
      Do the step that is your `item`, and only that one: the other steps have their own turn. Read the task's documents
      and the code around the change first. Meet every acceptance criterion, with the tests that show it, in the style
      of the code that is there. If part of the step is done already, finish the rest. Baton runs the step's command
      itself afterwards, so never delete, skip or loosen a test or change what that command checks. Do not commit, and
      leave `task.json` and the approved documents as they are.
    input: >-
      Your step, the plan, and what the step before it did. From the second round, the output of the failed command or
      a person's answer: begin with that.
    output: >-
      `summary`: what you changed and how you know that it works. Only if you cannot go on without a person's decision,
      `blocked`: what you need, in a sentence or two. Only if the step's verification is `ai` and it has no command,
      `command`: one shell command that exits with 0 only if its criteria are met. A person approves it first.
    contract:
      schema:
        type: object
        required: [summary]
        properties:
          summary: {type: string, minLength: 1}
          blocked: {type: [string, "null"], examples: [null]}
          command: {type: [string, "null"]}
    routing: condition
  blocked:
    type: human_task
    name: Blocked
    instructions: The agent cannot go on with the step "{{inputs.item.title}}" without you. Accept with your answer.
  verify:
    type: check
    name: Verify
    run_from: inputs.item.command ?? output.command
  signoff:
    type: human_task
    name: Sign off
    instructions: |-
      Sign off the step "{{inputs.item.title}}".

      {{inputs.item.acceptance}}
    actions: [accept, reject, terminate]
  end: {type: end}
edges:
  - {from: start, to: held, when: '(inputs.item.blockedReason ?? "") != ""'}
  - {from: start, to: work}
  - {from: held, to: work}
  - {from: work, to: blocked, when: 'trim(output.blocked ?? "") != ""'}
  - {from: work, to: signoff, when: inputs.item.verification == "human"}
  - {from: work, to: end, when: inputs.item.verification == "none"}
  - {from: work, to: verify}
  - {from: blocked, to: work, max_iterations: 10}
  - {from: verify, to: work, when: "!passed", max_iterations: 3}
  - {from: verify, to: end, when: passed}
  - {from: signoff, to: end}
