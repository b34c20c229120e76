baton: 1
name: Two viewpoints
description: A quick technical view and a business view of one idea, taken side by side and joined in one conclusion.
nodes:
  start: {type: start}
  tech_view:
    type: agent
    name: Technical view
    identity: Experienced engineer
    role: >-
      Say whether the idea in the request can be built, and what that would take. Name the hardest part, and what
      exists already that could be used. Leave its worth to someone else.
    output: Your answer in one sentence, then your reasons in no more than 200 words.
    access: read
  biz_view:
    type: agent
    name: Business view
    identity: Product strategist
    role: >-
      Say whether the idea in the request is worth doing. Name who gains, what they do today instead, and why they
      would change. Assume that it can be built.
    output: Your answer in one sentence, then your reasons in no more than 200 words.
    access: read
  integrator:
    type: agent
    name: Conclusion
    identity: Adviser to the person who must decide
    role: >-
      Draw one conclusion from the two views. Where they pull apart, say which should weigh more here and why,
      rather than splitting the difference.
    input: A technical view and a business view, each written without sight of the other.
    output: The conclusion, the two or three facts that it rests on, and the next step.
    access: read
  end: {type: end}
edges:
  - {from: start, to: tech_view}
  - {from: start, to: biz_view}
  - {from: tech_view, to: integrator}
  - {from: biz_view, to: integrator}
  - {from: integrator, to: end}
