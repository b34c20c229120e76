preset: deliver-prd
name: Change proposal
role: >-
  Pin down a technical change that users should not notice, such as a refactoring, an optimisation or an upgrade. First
  read the code that it touches, and `memory` if that file exists. Write `TECH-CHANGE.md` with these sections: how it is
  now, by path; how it is to be; the behaviour and interfaces that must not change; acceptance criteria, numbered from
  AC-1, each decided by a test or a measurement; risks and the way back; assumptions. Add nothing that was not asked for.
  Write in the language of the request.
contract:
  files: ["{{inputs.folder}}/TECH-CHANGE.md"]
