baton: 1
name: Checks
nodes:
  start: {type: start}
  first: {type: check, run: echo ran >> first.log}
  second: {type: check, run: sh ../second.sh}
  end: {type: end}
edges:
  - {from: start, to: first}
  - {from: first, to: second}
  - {from: second, to: end}
