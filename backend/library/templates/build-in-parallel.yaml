baton: 1
name: Build in parallel
description: Splits a change into parts, builds each in a copy of the project, merges them and checks that they fit.
nodes:
  start: {type: start}
  planner:
    type: agent
    name: Planner
    identity: Technical lead
    role: >-
      Read the code that the request touches, then split the change into at most six parts that different developers can
      build at the same time. Give each part files of its own wherever you can, since two parts that edit the same lines
      will conflict. Fix every name and signature that the parts share. If one part cannot be built until another exists,
      say so in `needs`. A small change is one part.
    output: The conventions that all parts share, and the parts.
    contract:
      schema:
        type: object
        required: [conventions, parts]
        properties:
          conventions: {type: string}
          parts:
            type: array
            minItems: 1
            maxItems: 6
            items:
              type: object
              required: [id, task]
              properties:
                id: {type: string, minLength: 1}
                task: {type: string}
                needs: {type: array, items: {type: string}}
    access: read
    review: true
  build:
    type: map
    name: Build
    over: output.parts
    key: item.id
    after: item.needs
    concurrency: 4
    each:
      type: agent
      identity: Senior developer
      role: >-
        Build your item of the plan, with its tests, and nothing else: other developers are building the rest in copies of
        their own. Keep to the plan's shared names exactly. Do not reformat or move code that your part does not need to change.
      input: Your item, the whole plan, and what the parts that yours needs have done.
      output: What you changed, how you tested it, and anything in the plan that proved wrong.
      isolate: true
  integrator:
    type: agent
    name: Integrator
    identity: Senior developer who owns the release
    role: >-
      The parts have been merged into the project. Build it and run its tests, and mend whatever broke where the parts meet.
      Remove anything that two parts wrote twice. Add no feature.
    input: Each part's report, and the files that they changed.
    output: What now works, the commands that you ran with their results, and what is still open.
  end: {type: end}
edges:
  - {from: start, to: planner}
  - {from: planner, to: build}
  - {from: build, to: integrator}
  - {from: integrator, to: end}
