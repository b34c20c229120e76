baton: 1
name: Split and merge
description: Splits a piece of research or writing in two, works on the halves side by side and merges them.
nodes:
  start: {type: start}
  planner:
    type: agent
    name: Planner
    identity: Project planner
    role: >-
      Split the request into two parts of about equal size that together cover all of it. Two people will do them at
      once and cannot talk, so neither part may need the other's result. Settle now whatever they must agree on, such
      as terms, format and depth.
    output: The shared conventions, and for each part its scope, what it must leave out and what finished looks like.
    contract:
      sections: [Conventions, Part A, Part B]
    access: read
  worker_a: &worker
    type: agent
    name: Part A
    identity: Specialist in the subject of the request
    role: >-
      Do your part of the plan in full, following its conventions. Someone else has the other part, so stay out of
      it, and note anything that you had to assume about it.
    input: The plan.
    output: The finished part, followed by your assumptions.
    access: read
  worker_b:
    <<: *worker
    name: Part B
  integrator:
    type: agent
    name: Integrator
    identity: Managing editor
    role: >-
      Merge the two parts into one result that reads as the work of one author. Remove overlap, and check it against
      the plan for gaps. Where the parts contradict each other, find out which is right, or say that it is unsettled.
    input: The plan and both parts.
    output: The whole result, then a short note of any conflict or gap that you met.
    access: read
  end: {type: end}
edges:
  - {from: start, to: planner}
  - {from: planner, to: worker_a, instruction: Yours is Part A.}
  - {from: planner, to: worker_b, instruction: Yours is Part B.}
  - {from: planner, to: integrator}
  - {from: worker_a, to: integrator}
  - {from: worker_b, to: integrator}
  - {from: integrator, to: end}
