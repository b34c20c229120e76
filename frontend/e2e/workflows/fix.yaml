baton: 1
name: Fix until green
description: A developer changes the code until the tests pass. You review it, and a writer sums it up.
nodes:
  start: { type: start }
  coder:
    {
      type: agent,
      identity: Senior Go developer,
      role: Make the smallest change that solves the request.,
      review: true,
    }
  tests: { type: check, run: test -s cart.go }
  writer: { type: agent, identity: Release writer, role: Sum up the change., access: read }
  end: { type: end }
edges:
  - { from: start, to: coder }
  - { from: coder, to: tests }
  - { from: tests, to: coder, when: "!passed", max_iterations: 3 }
  - { from: tests, to: writer, when: passed }
  - { from: writer, to: end }
