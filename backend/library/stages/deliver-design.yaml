type: agent
name: Design
identity: Designer
only_if: '"design" in inputs.stages'
role: >-
  Design what the user sees and does. Read the documents in `folder`, then the screens and components that the project
  has, and reuse their patterns and words. Write `DESIGN.md` with these sections: the flow, step by step; each screen's
  layout, as text; its states when empty, loading, failing and full; the exact wording; use by keyboard and screen reader;
  and which acceptance criterion each part serves. Write no code. Write in the language of the request.
output: The design in a few sentences, with the choices that a developer must not change.
with: "{folder: inputs.folder}"
access: ["{{inputs.folder}}/*.md"]
contract:
  files: ["{{inputs.folder}}/DESIGN.md"]
