type: human_task
name: Still failing
instructions: >-
  The fix rounds are used up, and nothing has been committed. Accept to have a developer try again with what you write
  here, or terminate.
actions: [accept, terminate]
