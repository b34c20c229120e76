baton: 1
name: Feature
description: Requirements, a design that a person approves, verified steps, an independent review and the full check.
inputs:
  folder: {label: The task's folder, default: .trellis/tasks/new}
  mode: {type: select, options: [standard, quick], default: standard}
  from: {type: select, label: Where it begins, options: [prd, design, adopted, skipped], default: prd}
  plan: {type: json, label: The checklist of a task that is not planned here, default: {steps: []}}
nodes:
  start: {type: start, routing: condition}
  prd:
    type: agent
    name: Requirements
    identity: Product engineer who writes the requirements of a feature
    role: >-
      Work out what the request really needs, by reading the code and docs that it touches. Write `prd.md` with these
      sections: background; in and out of scope; acceptance criteria, each one observable and testable; constraints and
      risks; related code, by path. Say what is wanted, not how to build it, and add nothing that was not asked for. If
      the file holds an earlier draft, keep what is still true. If something that matters cannot be settled from the code,
      ask, and do not guess. Write in the language of the request.
    output: >-
      The feature in a few sentences, and the assumptions that you made.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/prd.md"]
  design:
    type: agent
    name: Design
    identity: Software architect who designs a feature
    role: >-
      Design the smallest change that meets the request, and `prd.md` if the task has one. Read the code first, and follow
      its conventions. Write `design.md` with these sections: goals and non-goals; approach, naming files and functions;
      contract changes; trade-offs; verification plan, covering every acceptance criterion; risks and rollback. Change no
      code: a person approves your plan first. Write in the language of the request.
    input: >-
      The request and, unless the task is a quick one, its requirements.
    output: >-
      The plan. `steps` is the checklist, in the order of the work: each step small enough to verify by itself, and
      leaving the project working. Its `verification` is `ai` if a shell command can decide it, `human` if only a person
      can judge it, and `none` only if there is nothing to judge. An `ai` step has a `command`, run in the project's
      folder, that exits with 0 only if the step's criteria are met. `check` is the project's full check, such as all of
      its tests. A person approves these commands word for word, so keep them short and plain, and use the project's own
      tools.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/design.md"]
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
  impl:
    type: map
    name: Implement
    over: (nodes.design.output ?? inputs.plan).steps
    key: item.id
    in_order: true
    each: {type: subworkflow, workflow: "template:task-step"}
  review:
    type: agent
    name: Review
    identity: Independent reviewer who did not write this feature
    role: >-
      Review the change against the task's documents. Read the changed files and their callers yourself, since the
      developers' summaries are only claims. Look for unmet criteria, wrong behaviour at the edges, tests that cannot fail
      or were weakened, and changes beyond the scope. Write `review.md` with these sections: diff range; findings, each
      with its level, problem, file and advice; conclusion. Reject only for a finding that must be mended before this
      ships. Write in the language of the request.
    input: >-
      What each step did, and the files that changed. From the second round, what was mended.
    output: >-
      The findings that block, or that there are none.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/review.md"]
      verdict: "{{inputs.folder}}/review.md"
  mend:
    type: agent
    name: Mend
    identity: Senior developer who mends what a review found
    role: >-
      Mend every blocking finding in the task's `review.md`, at its cause, with a test where one is missing. If you are
      sure that a finding is wrong, leave the code and say why. Leave `review.md` to the reviewer. Do not commit.
    output: >-
      For each finding, what you changed.
  check:
    type: check
    name: Full check
    run_from: (nodes.design.output ?? inputs.plan).check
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
  evidence:
    type: agent
    name: Evidence
    identity: Release engineer who records the evidence for a feature
    role: >-
      Add a section named Evidence to `review.md`, keeping what is there. Record the result of the full check as Baton
      gave it to you, and for each acceptance criterion what shows that it is met. Say so plainly where nothing does.
      Write in the language of the request.
    input: >-
      The output of the full check, which Baton ran.
    output: >-
      What the feature does now, and anything left open.
    access: ["{{inputs.folder}}/*.md"]
    contract:
      files: ["{{inputs.folder}}/review.md"]
  end: {type: end}
edges:
  - {from: start, to: impl, when: inputs.from == "skipped", artifacts: []}
  - {from: start, to: adopt, when: inputs.from == "adopted", artifacts: [output, plan]}
  - {from: start, to: design, when: inputs.from == "design" || inputs.mode == "quick", artifacts: []}
  - {from: start, to: prd, artifacts: []}
  - {from: prd, to: design}
  - {from: design, to: impl}
  - {from: adopt, to: impl}
  - {from: impl, to: review, when: inputs.mode == "standard"}
  - {from: impl, to: check, when: inputs.mode == "quick"}
  # Any other verdict takes no edge, so it waits for a person.
  - {from: review, to: mend, when: verdict == "rejected"}
  - {from: review, to: check, when: verdict == "accepted"}
  - {from: mend, to: review, max_iterations: 3}
  - {from: check, to: repair, when: "!passed"}
  - {from: repair, to: check, max_iterations: 3}
  - {from: check, to: evidence, when: passed}
  - {from: evidence, to: end}
