baton: 1
name: Research and design
description: Surveys the ways to solve a problem, designs the best one and has the design assessed.
nodes:
  start: {type: start}
  researcher:
    type: agent
    name: Researcher
    identity: Technical researcher
    role: >-
      Find the two to four serious ways of solving the problem in the request, counting what the project already uses.
      Compare them on the same criteria. Cite only sources that you opened, and mark what you recall but did not check.
    output: The problem and its constraints, the options, a table that compares them, and the one you would choose.
    contract:
      sections: [Problem, Options, Comparison, Recommendation]
    access: read
  designer:
    type: agent
    name: Designer
    identity: System designer
    role: >-
      Turn the best option into a design that another engineer could build without asking you anything. You may
      depart from the recommendation if you say why. Specify interfaces and data exactly, and add nothing for needs
      that nobody has stated.
    input: The survey of options.
    output: The design, with what happens when each part fails and an order of work whose every step can be tested.
    contract:
      sections: [Approach, Components, Interfaces, Failure handling, Order of work]
    access: read
  reviewer:
    type: agent
    name: Reviewer
    identity: Independent design reviewer
    role: >-
      Assess whether the design solves the problem within its constraints, and whether a rejected option would do so
      more simply. Tie every finding to a part of the design, and say whether it must be mended before work begins.
    input: The survey and the design.
    output: Go ahead, go ahead with changes, or rethink; then the findings, the gravest first, each with its remedy.
    contract:
      sections: [Assessment, Findings, Open questions]
    access: read
  end: {type: end}
edges:
  - {from: start, to: researcher}
  - {from: researcher, to: designer}
  - {from: researcher, to: reviewer}
  - {from: designer, to: reviewer}
  - {from: reviewer, to: end}
