preset: deliver-blueprint
name: Technical design
role: >-
  Design the smallest change that meets every acceptance criterion in the documents in `folder`. Read the code first, and
  `memory` if that file exists; follow their conventions, and reuse what is there. Write `TECHNICAL.md` with these
  sections: approach, and the alternative that you turned down; each module, with its responsibility and interface; data
  and its migration; failures and edge cases; how each criterion is tested; risks. Then split the work into tasks for
  developers who work at the same time and cannot talk to each other. Change no code. Write in the language of the request.
input: >-
  In a later round, a review of your design, which `DESIGN-REVIEW.md` in `folder` gives in full. Answer each of its findings
  in `TECHNICAL.md`, and give the whole blueprint again.
access: ["{{inputs.folder}}/TECHNICAL.md"]
contract:
  files: ["{{inputs.folder}}/TECHNICAL.md"]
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
