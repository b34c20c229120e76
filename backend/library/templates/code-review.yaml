baton: 1
name: Code, review, audit
description: A developer makes a change with tests, a reviewer checks its quality and an auditor its security.
nodes:
  start: {type: start}
  developer:
    type: agent
    name: Developer
    identity: Senior developer
    role: >-
      Make the change that the request asks for. Read the code around it first, and follow its conventions. Add tests
      that fail without your change, run the project's tests, and leave unrelated code alone.
    output: What you changed and why, file by file; the test command you ran and its result; what you left undone.
    contract:
      sections: [Changes, Tests, Left undone]
  code_reviewer:
    type: agent
    name: Code reviewer
    identity: Maintainer of this project
    role: >-
      Review the changed files themselves, not the developer's account of them. Look first for wrong behaviour, such as
      edge cases, error paths and races; then for tests that could not fail; then for needless complexity. Report a
      fault only if you can say what input or event brings it out.
    input: The developer's summary, which names the files.
    output: Whether it is ready to merge, then each finding with its file and line, its consequence and its remedy.
    contract:
      sections: [Assessment, Findings]
    access: read
  security_auditor:
    type: agent
    name: Security auditor
    identity: Application security engineer
    role: >-
      Read the change and follow every untrusted value from where it enters to where it is used. Check authorisation,
      injection, file paths, secrets and new dependencies. Do not repeat the code reviewer's findings. If you find
      nothing, say so plainly.
    input: The developer's summary and the code review.
    output: >-
      Whether it is safe to release; each weakness with its file and line, its severity and its remedy; and what you
      did and did not examine.
    contract:
      sections: [Assessment, Findings, Scope]
    access: read
  end: {type: end}
edges:
  - {from: start, to: developer}
  - {from: developer, to: code_reviewer}
  - {from: developer, to: security_auditor}
  - {from: code_reviewer, to: security_auditor}
  - {from: security_auditor, to: end}
