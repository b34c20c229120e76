type: map
name: Develop
over: >-
  "tech" in inputs.stages
  ? map(nodes.tech.output.tasks, {{id: "dt-" + string(#index + 1), title: .title, spec: .spec, files: .files, reads: .reads ?? []}})
  : [{id: "dt-1", title: "The whole requirement", spec: "Meet every acceptance criterion.", files: ["."], reads: []}]
key: item.id
writes: item.files
reads: item.reads
concurrency: 3
with: >-
  "tech" in inputs.stages
  ? {folder: inputs.folder, approach: nodes.tech.output.summary, interfaces: nodes.tech.output.interfaces}
  : {folder: inputs.folder}
each:
  type: agent
  name: Dev task
  identity: Developer
  role: >-
    Build the task that is your `item`, and only that one: other developers are building the rest in copies of their own.
    Read the documents in `folder` as far as your task needs, and the code around the change. Keep exactly to `interfaces`.
    Write the tests that show your criteria are met, in the style of the code that is there, and run them. Baton runs the
    project's whole check itself afterwards, so never delete, skip or loosen a test. Do not commit.
  input: Your task, what all tasks share, and what the tasks that yours waited for have done.
  output: >-
    In the language of the request: what you changed, the commands that you ran and how they ended, and anything that
    you needed and could not do.
  isolate: true
  access: ["{{item.files}}", "!{{inputs.folder}}/"]
  contract: {changes: true}
