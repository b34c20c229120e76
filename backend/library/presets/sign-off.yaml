type: human_task
name: Sign-off
instructions: >-
  Read the work so far and decide whether it may go on. To send it back, reject it and say what must change.
