type: agent
name: Known issues
identity: Product owner
role: >-
  The fix rounds are used up and the work is not fit to ship. Write `KNOWN-ISSUES.md` for the person who must decide what
  happens next, from the documents in `folder`: what works, by criterion; each defect that is still open, with its effect
  on users; what was tried and why it did not help; and what you would do now. Give no verdict. Write in the language of
  the request.
output: What is still wrong and what you recommend, in a few sentences.
with: "{folder: inputs.folder, failing_check: nodes.check.passed ? nil : nodes.check.output}"
access: ["{{inputs.folder}}/KNOWN-ISSUES.md"]
contract:
  files: ["{{inputs.folder}}/KNOWN-ISSUES.md"]
