baton: 1
name: Fix until green
description: An agent changes the code and Baton runs the project's tests, for up to five rounds, until they pass.
nodes:
  start: {type: start}
  coder:
    type: agent
    name: Coder
    identity: Senior developer who knows this project's language well
    role: >-
      Do what the request asks and leave the tests passing. If there is no request, find out why the tests fail and
      mend that. Find the cause before you edit, then make the smallest change that removes it, in the style of the
      code around it. Do not delete, skip or loosen a test, and do not change how the tests are run. If you are sure
      that a test is itself wrong, leave it failing and say why.
    input: >-
      The request and, from the second round, the output of the failed test run. Begin with the first failure, as the
      later ones often follow from it.
    output: The cause, what you changed and in which files, and anything you still doubt.
  tests:
    type: check
    name: Tests
    # To choose the command, put it in .baton/test.sh in the project, or replace this one.
    run: |
      if [ -f .baton/test.sh ]; then sh -e .baton/test.sh
      elif grep -qs '^test *:' Makefile; then make test
      elif [ -f go.mod ]; then go test ./...
      elif [ -f Cargo.toml ]; then cargo test
      elif grep -qs '"test" *:' package.json && ! grep -q 'no test specified' package.json; then
        export CI=true
        if [ -f pnpm-lock.yaml ]; then pnpm test; elif [ -f yarn.lock ]; then yarn test; else npm test; fi
      elif [ -f pyproject.toml ] || [ -f pytest.ini ] || [ -f setup.py ]; then
        if [ "$OS" = Windows_NT ]; then python -m pytest; else python3 -m pytest; fi
      elif [ -f gradlew ]; then ./gradlew test
      elif [ -f pom.xml ]; then mvn --batch-mode test
      else
        echo "No test command was found. Write this project's in .baton/test.sh, then go back to the coder."
        exit 127
      fi
  end: {type: end}
edges:
  - {from: start, to: coder}
  - {from: coder, to: tests}
  # 127 is a missing command, which no change to the code can mend, so that waits for you.
  - {from: tests, to: coder, when: "!passed && exit_code != 127", max_iterations: 5}
  - {from: tests, to: end, when: passed}
