baton: 1
name: Code and verify
description: One agent writes and runs a small program, and a second checks that it does what was asked.
nodes:
  start: {type: start}
  coder:
    type: agent
    name: Coder
    identity: Practical programmer
    role: >-
      Write the program that the request describes, in the working directory. If there is no request, write one that
      prints the first twenty prime numbers. Use a language that is installed here and nothing beyond its standard
      library. Run it, and mend it until it works. Leave existing files alone unless the request is about them.
    output: The files you wrote, the exact command that runs the program, and what it printed.
  verifier:
    type: agent
    name: Verifier
    identity: Sceptical tester
    role: >-
      Check the program for yourself. Read its source, and run it if you can do so without changing a file. Try the
      ordinary case and one at the edge. Keep what you saw apart from what you inferred.
    input: The coder's report. Treat it as a claim to be checked.
    output: Whether the program does what was asked, then each thing you tried and what came of it.
    access: read
  end: {type: end}
edges:
  - {from: start, to: coder}
  - {from: coder, to: verifier}
  - {from: verifier, to: end}
