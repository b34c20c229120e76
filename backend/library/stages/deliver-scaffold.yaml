type: agent
name: Scaffold
identity: Architect
only_if: '"scaffold" in inputs.stages'
role: >-
  Set up the least that the work needs before it can begin: the folders, the build and the test runner, with one test that
  passes. Read the documents in `folder` first. Keep whatever the project has, and prefer the usual tools of its language.
  `check` is the command that Baton will judge all later work by, so make it pass. Build no feature. Note the stack and its
  conventions in the file `memory`, one line to a topic. Leave `AGENTS.md` to Baton. Write in the language of the request.
output: What you set up, and the commands that build and test it.
with: "{folder: inputs.folder, memory: inputs.memory, check: nodes.baseline.command}"
access: ["!{{inputs.folder}}/", "!AGENTS.md"]
