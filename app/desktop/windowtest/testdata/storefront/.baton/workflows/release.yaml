baton: 1
name: Release checks
nodes:
  start: {type: start}
  changelog: {type: check, name: Changelog, run: cat CHANGELOG.md, access: read}
  end: {type: end}
edges:
  - {from: start, to: changelog}
  - {from: changelog, to: end}
