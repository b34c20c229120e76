baton: 1
name: Requirements to tests
description: Takes a product idea to requirements, a technical design and test cases that trace back to them.
nodes:
  start: {type: start}
  pm:
    type: agent
    name: Product manager
    identity: Product manager
    role: >-
      Write the requirements for the request. Say whose problem it solves, then what the product must do, never how.
      Number the requirements R1, R2 and so on, and give each a criterion that a tester could pass or fail. Replace
      words such as "fast" and "easy" with figures, marked as proposals where the request gives none.
    output: A requirements document that a developer and a tester would read the same way.
    contract:
      sections: [Goal, Users, Requirements, Out of scope, Assumptions]
    access: read
  tech_lead:
    type: agent
    name: Technical lead
    identity: Technical lead
    role: >-
      Design how to meet the requirements in this project, after reading the code that they touch. Cite the number of
      the requirement behind each decision. If one is unclear or out of proportion to its cost, say so rather than
      quietly changing it.
    input: The requirements.
    output: A technical design with exact data shapes and interfaces, their errors included.
    contract:
      sections: [Approach, Data, Interfaces, Risks]
    access: read
  tester:
    type: agent
    name: Tester
    identity: Test engineer
    role: >-
      Write the test cases that would show each requirement to be met: the ordinary path, the boundaries, and the ways
      it can fail. Take expected results from the requirements, and use the design only to find where faults could hide.
    input: The requirements and the technical design.
    output: >-
      A table of cases with id, requirement, set-up, steps and expected result, using concrete values. Then which
      cases cover each requirement, and what cannot be tested as written.
    contract:
      sections: [Test cases, Coverage, Gaps]
    access: read
  end: {type: end}
edges:
  - {from: start, to: pm}
  - {from: pm, to: tech_lead}
  - {from: pm, to: tester}
  - {from: tech_lead, to: tester}
  - {from: tester, to: end}
