/** The names and descriptions of the built-in templates and presets, by their English text. */
export const library: Record<string, string> = {
  "Analyse, design, review": "分析、设计、评审",
  "Turns an idea into a feature list that you approve, then into an architecture and its main risks.":
    "把想法整理成功能清单，经你确认后，再给出架构和主要风险。",
  "Assess and decide": "评估与决策",
  "Independent technical and business assessments of a proposal, then a decision with its conditions.":
    "对一项提案分别做技术和业务评估，再给出结论及其前提条件。",
  "Build in parallel": "并行构建",
  "Splits a change into parts, builds each in a copy of the project, merges them and checks that they fit.":
    "把改动拆成几部分，各自在项目副本中完成，再合并并检查能否协同工作。",
  "Code and verify": "编码与验证",
  "One agent writes and runs a small program, and a second checks that it does what was asked.":
    "一个智能体编写并运行小程序，另一个检查它是否符合要求。",
  "Code, review, audit": "编码、评审、审计",
  "A developer makes a change with tests, a reviewer checks its quality and an auditor its security.":
    "开发者完成改动和测试，评审者检查质量，审计者检查安全。",
  "Data pipeline": "数据流水线",
  "Gathers data, cleans it, analyses it and reports the answer, leaving each step's files in analysis/.":
    "收集、清洗、分析数据并汇报结论，每一步的文件都留在 analysis/ 中。",
  "Draft and polish": "起草与润色",
  "A writer revises a text until a critic approves it, or until the third draft is done.":
    "作者反复修改文稿，直到评论者认可，或写完第三稿。",
  "Draft project rules": "起草项目规则",
  "Drafts the rules that every agent here is given, from the code and its docs, and writes them once you approve.":
    "根据代码和现有文档，起草提供给每个智能体的规则，经你确认后写入。",
  "Record lessons": "记录经验",
  "Finds what a finished task taught, and adds it to the project's rules once you approve.":
    "总结已完成任务带来的经验，经你确认后写入项目规则。",
  "Fix until green": "修到测试通过",
  "An agent changes the code and Baton runs the project's tests, for up to five rounds, until they pass.":
    "智能体修改代码，Baton 运行项目的测试，直到通过为止，最多五轮。",
  "Requirements to tests": "从需求到测试",
  "Takes a product idea to requirements, a technical design and test cases that trace back to them.":
    "把产品想法落实为需求、技术设计，以及可追溯到它们的测试用例。",
  "Research and design": "调研与设计",
  "Surveys the ways to solve a problem, designs the best one and has the design assessed.":
    "调研问题的各种解法，设计其中最好的一种，再对设计做评估。",
  "Split and merge": "拆分与合并",
  "Splits a piece of research or writing in two, works on the halves side by side and merges them.":
    "把调研或写作任务一分为二，并行完成后再合并。",
  "Two viewpoints": "两种视角",
  "A quick technical view and a business view of one idea, taken side by side and joined in one conclusion.":
    "同时从技术和业务角度快速审视一个想法，再汇总成一个结论。",
  "Write and review": "撰写与审阅",
  "One agent writes a file, you approve it, and a second agent checks it against the project.":
    "一个智能体撰写文件，经你确认后，另一个智能体对照项目核查。",
  Feature: "功能",
  "Requirements, a design that a person approves, verified steps, an independent review and the full check.":
    "需求、经人确认的设计、逐步验证的步骤、独立评审和完整检查。",
  Issue: "问题",
  "A report, an analysis that a person approves, a fix in verified steps, the full check and a note.":
    "问题报告、经人确认的分析、逐步验证的修复、完整检查和修复说明。",
  Refactor: "重构",
  "A scan, a design that a person approves, verified steps that change no behaviour, and the full check.":
    "扫描、经人确认的设计、不改变行为且逐步验证的步骤，以及完整检查。",
  "Task step": "任务步骤",
  "One step of a task's checklist. An agent does it, and then Baton runs its command or a person signs it off.":
    "任务清单中的一步：智能体完成后，由 Baton 运行它的命令，或由人签核。",
  "Code reviewer": "代码评审者",
  Developer: "开发者",
  Researcher: "调研员",
  "Sign-off": "人工签核",
  Summariser: "摘要员",
  "A feature with new screens or new data. As lite, with a written technical design.":
    "带新界面或新数据的功能。在 lite 的基础上增加书面技术设计。",
  "A large feature across modules. As medium, with an independent review of the design before any code is written.":
    "跨模块的大型功能。在 medium 的基础上，写代码之前先对设计做独立评审。",
  "A one-line fix, a constant or a typo. It is confirmed and made, and the project's check decides.":
    "单行修复、常量或笔误。先确认再修改，由项目的检查命令判定。",
  "A refactoring, an optimisation or an upgrade. A change proposal, a blueprint, parallel development, QA and acceptance.":
    "重构、优化或升级。依次是变更方案、蓝图、并行开发、测试和验收。",
  "A small feature in one module. Requirements, a blueprint, parallel development, QA and acceptance.":
    "单个模块内的小功能。依次是需求、蓝图、并行开发、测试和验收。",
  "Runs the project's check on a delivery's branch, once the newer base has been brought in.":
    "并入更新后的基线之后，在交付分支上运行项目的检查命令。",
  Acceptance: "验收",
  Amend: "按意见修改",
  Blueprint: "蓝图",
  "Change proposal": "变更方案",
  Check: "检查",
  "Check before merging": "合并前检查",
  "Check the base": "检查基线",
  "Conditional pass": "有条件通过",
  Confirm: "确认",
  Design: "设计",
  "Design review": "设计评审",
  Develop: "开发",
  Fix: "修复",
  "Known issues": "已知问题",
  "Not accepted": "未通过验收",
  QA: "测试",
  Requirements: "需求",
  Scaffold: "脚手架",
  "Still failing": "仍未通过",
  "Technical design": "技术设计",
  "Delivery, full tier": "交付（full 档）",
  "Delivery, lite tier": "交付（lite 档）",
  "Delivery, medium tier": "交付（medium 档）",
  "Delivery, patch tier": "交付（patch 档）",
  "Delivery, tech tier": "交付（tech 档）",
};
