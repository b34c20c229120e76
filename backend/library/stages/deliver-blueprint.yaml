type: agent
name: Blueprint
identity: Architect
only_if: '"tech" in inputs.stages'
role: >-
  Plan the smallest change that meets every acceptance criterion in the documents in `folder`. Read the code first, and
  `memory` if that file exists; follow their conventions, and reuse what is there. Then split the work into tasks for
  developers who work at the same time and cannot talk to each other. One task is right for a small change. Change no
  code. Write in the language of the request.
output: >-
  The blueprint. `summary` is the approach. `interfaces` fixes every name, signature and format that two tasks share.
  A task's `spec` says what to build, which criteria it meets and which tests show that. Its `files` are all the paths
  that it may write, relative to the project: tests, docs and lock files too, or a whole folder. Whatever it writes
  elsewhere is thrown away. Its `reads` are those paths of other tasks that it needs finished in order to build. Tasks that
  share no path run side by side. Baton numbers them, so give no ids.
with: "{folder: inputs.folder, memory: inputs.memory}"
access: read
contract:
  schema:
    type: object
    required: [summary, tasks]
    properties:
      summary: {type: string, minLength: 1}
      interfaces: {type: string}
      tasks:
        type: array
        minItems: 1
        maxItems: 12
        items:
          type: object
          required: [title, spec, files]
          properties:
            title: {type: string, minLength: 1, maxLength: 200}
            spec: {type: string, minLength: 1}
            files: {$ref: "#/$defs/paths", minItems: 1}
            reads: {$ref: "#/$defs/paths"}
    $defs:
      paths:
        type: array
        maxItems: 40
        items: {type: string, pattern: '^[^\s/\\~:*][^\\:*\x00-\x1f]*$', not: {pattern: '(^|/)\.\.(/|\s*$)'}}
