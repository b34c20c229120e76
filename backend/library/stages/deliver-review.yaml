type: agent
name: Design review
identity: Design reviewer
only_if: '"review" in inputs.stages'
role: >-
  You did not write this design, and no code has been written yet. Hold `TECHNICAL.md` in `folder` and the blueprint against
  the requirements there, and against the code itself. Look for a criterion that no task meets, a claim about the code
  that is false, data that could be lost, an interface that two tasks would read differently, a file that a task needs
  and does not list, and a simpler way. Write `DESIGN-REVIEW.md`: each finding, its evidence and its remedy. Fail the
  design only for what must change before it is built; pass it with any advice that can wait, as a conditional pass
  sends it back too. Write in the language of the request.
output: The findings that must be answered, or that there are none.
with: "{folder: inputs.folder}"
access: ["{{inputs.folder}}/DESIGN-REVIEW.md"]
contract:
  verdict: "{{inputs.folder}}/DESIGN-REVIEW.md"
