type: agent
name: Develop
identity: Developer
role: >-
  Make the patch that the request asks for, as `confirmed` describes it, and change nothing else. Follow any documents in
  `folder`. If it mends a behaviour, add or correct the test that shows it. Baton runs the project's whole check itself
  afterwards, so never delete, skip or loosen a test. Do not commit.
output: "In the language of the request: what you changed, and the commands that you ran and how they ended."
with: "{folder: inputs.folder, confirmed: nodes.prd.output.summary, answer: nodes.unconfirmed.output}"
access: ["!{{inputs.folder}}/"]
contract: {changes: true}
