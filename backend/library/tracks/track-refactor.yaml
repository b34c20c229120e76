baton: 1
name: Refactor
description: A scan, a design that a person approves, verified steps that change no behaviour, and the full check.
inputs:
  folder: {label: The task's folder, default: .trellis/tasks/new}
  mode: {type: select, options: [standard, quick], default: standard}
  from: {type: select, label: Where it begins, options: [scan, design, adopted, skipped], default: scan}
  plan: {type: json, label: The checklist of a task that is not planned here, default: {steps: []}}
nodes:
  start: {type: start, routing: condition}
  scan:
    type: agent
    name: Scan
    identity: Senior developer who surveys code before a refactor
    role: >-
      Read the code that the request names, its callers and its tests. Write `scan.md` with these sections: scope;
      candidates, as tick boxes, each with its gain, its risk and the tests that cover it; exclusions. Tick those that are
      worth doing now. Anything that would change visible behaviour is an exclusion. Write in the language of the request.
    output: >-
      The candidates that you ticked, and why.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/scan.md"]
  design:
    type: agent
    name: Design
    identity: Software architect who designs a refactor
    role: >-
      Plan the refactor that the request asks for: the ticked candidates of `scan.md`, if the task has one. Write
      `refactor-design.md` with these sections: equivalence statement, which says what behaviour stays the same and what
      shows it; approach; risks and rollback. Where no test pins that behaviour, the first step adds one. Say in each
      step's spec that behaviour must not change. Change no code: a person approves your plan first. Write in the language
      of the request.
    input: >-
      The request and, unless the task is a quick one, its scan.
    output: >-
      The plan. `steps` is the checklist, in the order of the work: each step small enough to verify by itself, and
      leaving the project working. Its `verification` is `ai` if a shell command can decide it, `human` if only a person
      can judge it, and `none` only if there is nothing to judge. An `ai` step has a `command`, run in the project's
      folder, that exits with 0 only if the step's criteria are met. `check` is the project's full check, such as all of
      its tests. A person approves these commands word for word, so keep them short and plain, and use the project's own
      tools.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/refactor-design.md"]
      schema:
        type: object
        required: [steps, check]
        properties:
          steps:
            type: array
            minItems: 1
            maxItems: 50
            items:
              type: object
              required: [id, title, verification]
              additionalProperties: false
              properties:
                id: {type: string, minLength: 1, maxLength: 40}
                title: {type: string, minLength: 1}
                spec: {type: string}
                acceptance: {type: array, items: {type: string}}
                verification: {enum: [ai, human, none]}
                command: {type: string, minLength: 1}
              if: {properties: {verification: {const: ai}}}
              then: {required: [command]}
          check: {type: string, minLength: 1}
    review: true
    commands: concat(map(output.steps, .command), [output.check])
  adopt:
    type: human_task
    name: Approve the checklist
    instructions: >-
      This task was planned outside Baton. Accept to carry out the rest of its checklist, which is shown here. Steps that
      it calls completed are taken as they are.
    actions: [accept, terminate]
  apply:
    type: map
    name: Apply
    over: (nodes.design.output ?? inputs.plan).steps
    key: item.id
    in_order: true
    each: {type: subworkflow, workflow: "template:task-step"}
  done:
    type: check
    name: Full check
    run_from: (nodes.design.output ?? inputs.plan).check
  repair:
    type: agent
    name: Repair
    identity: Senior developer who gets the full check passing
    role: >-
      The steps are done, but the project's full check fails. Read the task's documents, find the cause, beginning with
      the first failure, and make the smallest change that removes it. This is a refactor, so the behaviour from before it
      is what is right. Never delete, skip or loosen a test, or change how the check runs. Do not commit.
    output: >-
      The cause, and what you changed in which files.
  notes:
    type: agent
    name: Notes
    identity: Maintainer who writes the notes of a refactor
    role: >-
      Read the changed code, then write `apply-notes.md`: for each step, its change, its check and the result; then the
      full check, as Baton ran it. Name anything that may have changed visible behaviour. Write in the language of the
      request.
    input: >-
      The output of the full check, which Baton ran.
    output: >-
      What is simpler now, and anything that may behave differently.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/apply-notes.md"]
  end: {type: end}
edges:
  - {from: start, to: apply, when: inputs.from == "skipped", artifacts: []}
  - {from: start, to: adopt, when: inputs.from == "adopted", artifacts: [output, plan]}
  - {from: start, to: design, when: inputs.from == "design" || inputs.mode == "quick", artifacts: []}
  - {from: start, to: scan, artifacts: []}
  - {from: scan, to: design}
  - {from: design, to: apply}
  - {from: adopt, to: apply}
  - {from: apply, to: done}
  - {from: done, to: repair, when: "!passed"}
  - {from: repair, to: done, max_iterations: 3}
  - {from: done, to: notes, when: passed}
  - {from: notes, to: end}
