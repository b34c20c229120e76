import { useTranslation } from "react-i18next";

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
};

/**
 * Baton's standard messages, which are stored in English. Each … stands for a name or a number, and
 * $1 for the first of them. The first that fits is used.
 */
export const messages: [string, string][] = [
  ["… It has spent … fresh tokens.", "$1 已用去 $2 个非缓存 token。"],
  ["… Accepting it lets Baton run exactly these commands:", "$1接受后，Baton 将原样运行以下命令："],
  [
    "The check … would run a command that nobody has approved. Accept to run exactly this:",
    "检查 $1 要运行一条尚未批准的命令。接受则原样运行：",
  ],
  [
    "Which command should the check … run? It has none, as …. Baton will run your answer as it is.",
    "检查 $1 应运行什么命令？它没有命令（$2）。Baton 会原样运行你的回答。",
  ],
  ["Review the output of ….", "请审核 $1 的输出。"],
  ["Review what … hands to ….", "请审核 $1 交给 $2 的内容。"],
  ["… waits for you.", "$1 等待你处理。"],
  ["Choose where the work goes after ….", "请选择 $1 之后的去向。"],
  ["… ran, and none of its edges can be taken.", "$1 已运行，但没有可走的连线。"],
  ["The work ended at … without reaching ….", "工作止于 $1，未能到达 $2。"],
  ["… would go back to …, but the loop has had its … rounds.", "$1 本应回到 $2，但循环已满 $3 轮。"],
  ["The execution has spent … fresh tokens, over its budget of ….", "本次执行已用去 $1 个非缓存 token，超出预算 $2。"],
  ["… has spent … fresh tokens, over its budget of ….", "$1 已用去 $2 个非缓存 token，超出预算 $3。"],
  ["The map … cannot start: …", "映射节点 $1 无法开始：$2"],
  ["The check … failed with exit code ….", "检查 $1 未通过，退出码为 $2。"],
  ["The check … did not finish within ….", "检查 $1 未能在 $2 内完成。"],
  ["It did not finish within its timeout of ….", "未能在 $1 的时限内完成。"],
  ["Nobody decided the review of … within ….", "$1 的审核在 $2 内无人处理。"],
  ["A person terminated it at ….", "已在 $1 处被人工终止。"],
  ["Halted, because the execution ended.", "执行已结束，因此中止。"],
  [
    "Baton quit or crashed during this attempt, which may have left its work half done.",
    "Baton 在这次尝试期间退出或崩溃，工作可能只完成了一部分。",
  ],
  ["The agent said the same thing … times over: ….", "智能体把同样的话重复了 $1 遍：$2。"],
  ["The agent has waited … for …, with no result.", "智能体等待 $2 已有 $1，仍无结果。"],
  ["The agent has sent nothing for …. Its connection may have dropped.", "智能体已有 $1 没有响应，连接可能已断开。"],
  ["The agent has gone on for … without calling a tool.", "智能体已持续 $1 没有调用任何工具。"],
  [
    "… is not valid JSON at line …: …. Mend it in a text editor.",
    "$1 第 $2 行不是有效的 JSON（$3）。请用文本编辑器修正。",
  ],
  ["… lists no files. Write it as …, or delete it to use ….", "$1 没有列出任何文件。请写成 $2，或删除它以改用 $3。"],
  [
    "… may list at most … files. List an index of the rest instead.",
    "$1 最多只能列出 $2 个文件，其余的请改列一份索引。",
  ],
  ["… in … counts as …: it must be a whole number from 1 to ….", "$2 中的 $1 按 $3 计：它必须是 1 到 $4 之间的整数。"],
  [
    "… in … has no effect. Budgets are numbers above 0, as in ….",
    "$2 中的 $1 不起作用。预算须是大于 0 的数字，例如 $3。",
  ],
  ["… in … has no effect. Did you mean …", "$2 中的 $1 不起作用。你要写的是不是 $3"],
  [
    "… holds more than is named here, which is at most … files from … folders and … levels. List those that matter in ….",
    "$1 中还有未列出的内容：最多列出 $3 个文件夹、$4 层之内的 $2 个文件。请把重要的文件写入 $5。",
  ],
  ["The project document … ….", "项目文档 $1 $2。"],
  ["is cut by the budget after … of its … bytes", "共 $2 字节，因预算所限只提供了前 $1 字节"],
  ["is left out, as the total budget is spent", "因总预算已用完而未被提供"],
  ["does not exist", "不存在"],
  ["Its work is in commit ….", "其改动已提交为 $1。"],
  ["Merged into ….", "已合并到 $1。"],
  ["Its worktree has been removed.", "其工作树已移除。"],
  ["Nothing was committed: …", "未提交任何内容：$1"],
  ["Where they conflict, keep the project's", "冲突之处保留项目的版本"],
  ["Where they conflict, take those of …", "冲突之处采用 $1 的版本"],
  ["I have settled them in the copy", "我已在副本中解决"],
  ["Go on to …", "前往 $1"],
  ["Go back to …", "回到 $1"],
  ["Take no edge, and let the rest go on", "不走任何连线，让其余部分继续"],
  [
    "The changes of … conflict with the project's in …. Nothing has been merged. Its copy, …, now has both, with conflict markers where they differ: settle them there, and leave no marker.",
    "$1 的改动与项目在 $2 中冲突，尚未合并任何内容。它的副本 $3 现在包含双方的改动，不一致之处带有冲突标记：请在副本中解决，不要留下标记。",
  ],
  [
    "… holds at least … files and … that are not ignored. Snapshots would copy them all once, to Baton's data directory. Accept to take snapshots. Reject to go on without: no change can then be undone, and no node works in a copy.",
    "$1 中未被忽略的文件至少有 $2 个，共 $3。快照会把它们全部复制一次到 Baton 的数据目录。允许则创建快照；拒绝则不创建，此后改动无法撤销，节点也不会在副本中工作。",
  ],
  [
    "Work will be done in copies of the project, which lack its ignored files. Accept to allow this for the project from now on, or reject to go on without it.…",
    "工作将在项目的副本中进行，副本不含被忽略的文件。允许则今后对本项目一直执行以下准备；拒绝则跳过它继续。$1",
  ],
  ["A task does not move backwards.", "任务不能往回移动。"],
  [
    "Reject its work at a review, or rework its execution from an earlier node.",
    "请在审核时驳回，或从更早的节点返工。",
  ],
  ["Its work is still on the branch ….", "它的改动还在分支 $1 上。"],
  ["Merge that, or close its worktree.", "请合并该分支，或关闭其工作树。"],
];

const longestMessage = 1000;

const patterns = messages.map(([english, chinese]) => {
  const source = english.replace(/[.]/g, "\\.").replaceAll("…", "(.+?)");
  return { pattern: new RegExp(`^${source}$`, "s"), chinese };
});

/** Translates what Baton itself wrote. Any other text, such as an agent's, comes back as it is. */
export function inChinese(text: string): string {
  if (Object.hasOwn(library, text)) return library[text] as string;
  // Commands that a person is to approve stay exactly as they are.
  const commands = text.indexOf("\n\n    $ ");
  if (commands > 0) return inChinese(text.slice(0, commands)) + text.slice(commands);
  for (const { pattern, chinese } of text.length > longestMessage ? [] : patterns) {
    const parts = pattern.exec(text);
    if (parts) return chinese.replace(/\$(\d)/g, (_, number) => inChinese(parts[number] as string));
  }
  return text;
}

const asItIs = (text: string) => text;

/** Puts a built-in name or description, or a standard message of a review or a failure, in the person's language. */
export const useBuiltin = () => (useTranslation().i18n.language === "zh-CN" ? inChinese : asItIs);
