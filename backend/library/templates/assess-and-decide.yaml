baton: 1
name: Assess and decide
description: Independent technical and business assessments of a proposal, then a decision with its conditions.
nodes:
  start: {type: start}
  tech_eval:
    type: agent
    name: Technical assessment
    identity: Staff engineer who will have to run the result
    role: >-
      Assess the proposal in the request against the systems that exist. Count the cost of keeping it running as well
      as that of building it. Give effort as a range, with the assumption that moves it most.
    output: An assessment that ends in for, against, or for on stated conditions.
    contract:
      sections: [Feasibility, Effort, Risks, Recommendation]
    access: read
  biz_eval:
    type: agent
    name: Business assessment
    identity: Business analyst
    role: >-
      Assess what the proposal in the request would earn or save, and for whom. Compare it with doing nothing and
      with the cheapest alternative. Show the arithmetic behind each estimate, and mark every figure that you assumed.
    output: An assessment that ends in for, against, or for on stated conditions.
    contract:
      sections: [Value, Alternatives, Risks, Recommendation]
    access: read
  decider:
    type: agent
    name: Decision
    identity: Executive who answers for the outcome
    role: >-
      Decide: go ahead, run a limited trial, or decline. Weigh the assessments by the strength of their evidence,
      and answer the best argument against your choice. Make every condition something that can be checked.
    input: The technical and the business assessment.
    output: A decision record that will still make sense to a reader a year from now.
    contract:
      sections: [Decision, Reasons, Conditions, When to reconsider]
    access: read
  end: {type: end}
edges:
  - {from: start, to: tech_eval}
  - {from: start, to: biz_eval}
  - {from: tech_eval, to: decider}
  - {from: biz_eval, to: decider}
  - {from: decider, to: end}
