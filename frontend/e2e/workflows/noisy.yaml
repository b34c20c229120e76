baton: 1
name: Noisy check
nodes:
  start: { type: start }
  count: { type: check, run: "seq 1 200000; exit 1" }
  end: { type: end }
edges:
  - { from: start, to: count }
  - { from: count, to: end }
