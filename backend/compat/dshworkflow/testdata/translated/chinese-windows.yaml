baton: 1
name: 门店周报（华东区）
nodes:
  start: {type: start, name: 开始}
  agent1:
    type: agent
    name: 整理销量
    identity: 门店统计员
    role: 读取工作目录里的销量表，按门店合计本周数字。
    input: 'Constraint: 缺少数据的门店要单独列出'
    format: text
    timeout: 5m
    retries: 0
    on_failure: fail
  agent2:
    type: agent
    name: 配图建议
    enabled: false
    identity: 美工
    role: 为每组数字挑一种合适的图表。
    timeout: 5m
    retries: 0
    on_failure: fail
  agent3:
    type: agent
    name: 撰写周报
    identity: 区域经理助理
    role: 用三段话写出本周亮点、问题和下周安排。
    contract: {sections: [亮点, 问题, 下周安排]}
    timeout: 5m
    on_failure: fail
    review: {timeout: 1h}
  end: {type: end, name: 结束}
edges:
  - {from: start, to: agent1}
  - {from: agent1, to: agent2}
  - {from: agent2, to: agent3}
  - {from: agent3, to: end}
layout:
  start: {x: -40, y: 180}
  agent1: {x: 190, y: 96}
  agent2: {x: 520, y: 200}
  agent3: {x: 700, y: 260}
  end: {x: 960, y: 200}
# The model deepseek-chat is retired, so the agent's own model is used.
# agent1 Baton has no skip_downstream, so a failure of this node fails the execution, as it did.
# agent3 A time-out never accepts in Baton, so the review goes on waiting in place of accept.
