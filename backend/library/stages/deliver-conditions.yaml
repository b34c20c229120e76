type: human_task
name: Conditional pass
instructions: >-
  The work passed on conditions, which are cards on the board. Commit it and leave those open, or send it to a developer
  with what you write here.
actions: [accept, terminate]
routing: human
