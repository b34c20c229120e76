type: human_task
name: Not accepted
instructions: >-
  Acceptance did not pass the work, and nothing has been committed. Accept to send it to a developer with what you write
  here, reject to have it judged again, or terminate.
actions: [accept, reject, terminate]
