baton: 1
name: Issue
description: A report, an analysis that a person approves, a fix in verified steps, the full check and a note.
inputs:
  folder: {label: The task's folder, default: .trellis/tasks/new}
  mode: {type: select, options: [standard, quick], default: standard}
  from: {type: select, label: Where it begins, options: [report, analyze, adopted, skipped], default: report}
  plan: {type: json, label: The checklist of a task that is not planned here, default: {steps: []}}
nodes:
  start: {type: start, routing: condition}
  report:
    type: agent
    name: Report
    identity: Support engineer who reproduces a fault
    role: >-
      Reproduce the fault, by running the code if you can. Write `report.md` with these sections: symptom; reproduction,
      as exact steps; expected and actual; impact; evidence, quoting real output. Keep what you saw apart from what you
      suppose, and if you cannot reproduce it, say so and say what you tried. Do not look for a fix yet. If something that
      matters cannot be settled from the code, ask, and do not guess. Write in the language of the request.
    output: >-
      The symptom, and whether you reproduced it.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/report.md"]
  analyze:
    type: agent
    name: Analyse
    identity: Senior developer who finds the root cause of a fault
    role: >-
      Trace the fault to its root cause, and prove that it is the cause. Look for the same mistake elsewhere. Write
      `analysis.md` with these sections: root cause, with file and line; evidence; direction of the fix; regression risk.
      Plan the smallest fix that removes the cause, with a test that fails without it. Change no code: a person approves
      your plan first. Write in the language of the request.
    input: >-
      The request and, unless the task is a quick one, its report.
    output: >-
      The plan. `steps` is the checklist, in the order of the work: each step small enough to verify by itself, and
      leaving the project working. Its `verification` is `ai` if a shell command can decide it, `human` if only a person
      can judge it, and `none` only if there is nothing to judge. An `ai` step has a `command`, run in the project's
      folder, that exits with 0 only if the step's criteria are met. `check` is the project's full check, such as all of
      its tests. A person approves these commands word for word, so keep them short and plain, and use the project's own
      tools.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/analysis.md"]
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
  fix:
    type: map
    name: Fix
    over: (nodes.analyze.output ?? inputs.plan).steps
    key: item.id
    in_order: true
    each: {type: subworkflow, workflow: "template:task-step"}
  check:
    type: check
    name: Full check
    run_from: (nodes.analyze.output ?? inputs.plan).check
  repair:
    type: agent
    name: Repair
    identity: Senior developer who gets the full check passing
    role: >-
      The steps are done, but the project's full check fails. Read the task's documents, find the cause, beginning with
      the first failure, and make the smallest change that removes it. Never delete, skip or loosen a test, or change how
      the check runs. Do not commit.
    output: >-
      The cause, and what you changed in which files.
  fix-note:
    type: agent
    name: Fix note
    identity: Maintainer who writes the note of a fix
    role: >-
      Read the changed code, then write `fix-note.md` with these sections: changes; link to the cause; verification, as
      Baton ran it; remaining debt. Write for somebody who meets this fault again in a year. Write in the language of the
      request.
    input: >-
      The output of the full check, which Baton ran.
    output: >-
      The cause and the fix, in a few sentences.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/fix-note.md"]
  end: {type: end}
edges:
  - {from: start, to: fix, when: inputs.from == "skipped", artifacts: []}
  - {from: start, to: adopt, when: inputs.from == "adopted", artifacts: [output, plan]}
  - {from: start, to: analyze, when: inputs.from == "analyze" || inputs.mode == "quick", artifacts: []}
  - {from: start, to: report, artifacts: []}
  - {from: report, to: analyze}
  - {from: analyze, to: fix}
  - {from: adopt, to: fix}
  - {from: fix, to: check}
  - {from: check, to: repair, when: "!passed"}
  - {from: repair, to: check, max_iterations: 3}
  - {from: check, to: fix-note, when: passed}
  - {from: fix-note, to: end}
