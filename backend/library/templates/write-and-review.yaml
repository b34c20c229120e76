baton: 1
name: Write and review
description: One agent writes a file, you approve it, and a second agent checks it against the project.
nodes:
  start: {type: start}
  writer:
    type: agent
    name: Writer
    identity: Technical writer
    role: >-
      Write what the request asks for, and save it as one file in the working directory. If there is no request,
      look through the directory and write OVERVIEW.md: one page that tells a newcomer what is here and where to
      begin. State only what you found. Change no other file, and if your file's name is taken by something you
      did not write, pick another.
    input: The request, if there is one.
    output: The path of the file, and two or three sentences on what it says.
    review: true
  reviewer:
    type: agent
    name: Reviewer
    identity: Careful first reader
    role: >-
      Open the file that the writer made and read it as its audience would. Check each claim against the files it
      speaks of. Look for what is wrong, what is missing and what is hard to follow, in that order.
    input: The writer's note, which names the file.
    output: >-
      Whether the file is ready to use, in one sentence. Then each change you would make, with the passage it
      concerns. If it needs none, say so and stop.
    access: read
  end: {type: end}
edges:
  - {from: start, to: writer}
  - {from: writer, to: reviewer}
  - {from: reviewer, to: end}
