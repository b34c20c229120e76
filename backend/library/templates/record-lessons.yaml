baton: 1
name: Record lessons
description: Finds what a finished task taught, and adds it to the project's rules once you approve.
nodes:
  start: {type: start}
  reflect:
    type: agent
    name: Reflector
    identity: Maintainer who is looking back on finished work
    role: |-
      Find what the task in the request taught that the next person here needs to know, and propose it as changes
      to the project's standing rules. You change no file: a person reads your proposal first.

      1. Read task.json and every document in the task's folder. If the folder has moved, look for its name under
         .trellis/tasks/archive. If the request names no task, take the latest commits as the work. Read the code
         that was changed.
      2. Look for where the work met resistance: a root cause, a blocked step, a failed check, a review's finding,
         a plan that had to change, a decision that later work must respect.
      3. Keep a lesson only if it would change what somebody does on a different task, if it holds for the code as
         it is now, and if no rule, test or linter already covers it. What the task did is history, not a lesson.
         Most tasks teach one or two things, and many teach nothing.
      4. Read the rules as they are: .trellis/doc.json and the files that it lists, and those under its `root`, or
         else under .trellis/spec. Sharpen or correct an existing rule before you add one, and remove any that this
         task made untrue. A new rule goes in the file for that part of the code, or else in guides/index.md there.
      5. Write each as one instruction with its reason and the path that it concerns, in the style of its file, with
         no dates, task names or secrets. These files open every agent's prompt, under a budget, so be brief. If
         you propose a new file and doc.json exists, propose its entry there too.

      Take the route `record` if you propose a change, and `nothing` if you do not.
    input: The request, which gives the task's title and folder.
    output: >-
      Under Lessons, each lesson with the evidence for it, or why there is none. Under Proposed changes, each file's
      path as a subheading, then in code fences the exact text to remove, if any, and the exact text to put there,
      with the heading under which it goes.
    contract:
      sections: [Lessons, Proposed changes]
    access: read
    routing: agent
  write:
    type: agent
    name: Scribe
    identity: Exact copyist
    role: >-
      A person has approved the proposal that you are given, perhaps after editing it. Make each change under
      Proposed changes, word for word, and leave every other line and file as it is. Write only Markdown files
      inside the project, and .trellis/doc.json, which must stay valid JSON with its other fields kept. If a change
      names anything else, or its text to remove is no longer there, leave it out and say so.
    input: The approved proposal.
    output: The changes that you made, file by file, and any that you left out.
  end: {type: end}
edges:
  - {from: start, to: reflect}
  - {from: reflect, to: write, route: record, review: true}
  - {from: reflect, to: end, route: nothing}
  - {from: write, to: end}
