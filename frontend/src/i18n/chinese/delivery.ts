/** What a delivery says and refuses. */
export const delivery: [string, string][] = [
  ["%s Accept to go on although it fails, retry it, or edit its command:", "@1可以不顾失败继续、重试，或修改其命令："],
  ["Delivery %i", "交付 $1"],
  ["Merge it", "合并"],
  ["Push it and open a pull request", "推送并创建拉取请求"],
  ["Print the command that merges it", "给出合并命令"],
  ["Keep the branch", "保留分支"],
  [
    "The work is accepted, and on its own branch. Choose how it lands, or reject to send it back to a developer.",
    "工作已通过验收，位于独立分支上。请选择合入方式，或驳回给开发者。",
  ],
  [
    "You accepted that the check fails on the base, so the check did not judge this work.",
    "你已接受检查在基线上未通过，因此检查未对此工作做出判定。",
  ],
  [
    "With the newer base brought in, the check did not pass, so nothing was merged. %s",
    "并入更新后的基线后，检查未通过，因此没有合并。@1",
  ],
  ["The check passed, but nothing was merged. %s", "检查已通过，但没有合并。@1"],
  ["The work is kept on the branch %s.", "工作保留在分支 $1 上。"],
  ["Opened a pull request: %s", "已创建拉取请求：$1"],
  [
    "Pushed %s to %s. Open the pull request yourself, as gh could not: %s",
    "已将 $1 推送到 $2。gh 未能创建拉取请求，请自行创建：$3",
  ],
  ["The branch could not be pushed to %s, so nothing has changed: %s", "无法把分支推送到 $1，未做任何改动：$2"],
  [
    "%s has moved on, and conflicts with this work in %s, so nothing was merged. In %s, run `git merge %s`, settle that and commit; then merge again.",
    "$1 已有新提交，且与此工作在 $2 中冲突，因此没有合并。请在 $3 中运行 `git merge $4`，解决冲突并提交，然后再次合并。",
  ],
  [
    "%s has moved on, so the check must run again first. Merge from the delivery's review, which does that.",
    "$1 已有新提交，须先重新运行检查。请从交付的审核中合并，它会完成这一步。",
  ],
  [
    "This Baton only rehearses, so it cannot run the check that must come before the merge.",
    "此 Baton 只做演练，无法运行合并前必需的检查。",
  ],
  ["This Baton only rehearses, and %s is real.", "此 Baton 只做演练，而 $1 是真实的交付。"],
  ["The requirement's words alone suggest %s.", "仅从需求的措辞看，建议使用 $1 档。"],
  ["A rehearsal asks no model, so it takes the full tier.", "演练不询问模型，因此使用 full 档。"],
  ["A design was asked for, so %s is raised to medium.", "因为要求做设计，$1 档提升为 medium 档。"],
  ["An agent asked for %s, which is raised to %s.", "智能体要求 $1 档，已提升为 $2 档。"],
  ["Triage picked %s, and %s was asked for.", "分诊选择了 $1 档，人工指定为 $2 档。"],
  ["The reply holds no JSON.%s", "回复中没有 JSON。"],
  [
    "Execution %s only ran the check before a merge. To run that again, merge from the delivery's review.",
    "执行 $1 只是合并前的检查。要再次运行，请从交付的审核中合并。",
  ],
  [
    "This delivery has gone on in execution %s, which may have changed its files. Resume or rework that one.",
    "此交付已在执行 $1 中继续，文件可能已有改动。请继续或返工那次执行。",
  ],
  [
    "Execution %s is the latest of a delivery that has not landed. Land the delivery, or close its requirement, first.",
    "执行 $1 是一项尚未合入的交付的最新执行。请先合入该交付，或关闭其需求。",
  ],
  ["the agent did not answer within %s", "智能体未在 $1 内回答"],
  ["The requirement is empty. Say in a sentence what you want.", "需求为空。请用一句话说明你想要什么。"],
  [
    "The %s is over %d KB. Put the material in the project folder and refer to it.",
    "内容超过 $2 KB。请把材料放入项目文件夹，并在文中引用。",
  ],
  [
    "A delivery in the project's own folder has no branch to name or to start from your edits.",
    "直接在项目文件夹中进行的交付没有分支，无法命名，也无法从你的改动开始。",
  ],
  [
    "Git ignores %s, so a delivery's documents could not be committed. Choose another folder for them, or commit a .gitignore without that rule.",
    "Git 忽略了 $1，交付文档将无法提交。请另选文件夹，或提交一份不含该规则的 .gitignore。",
  ],
  [
    "%s is a home or a system folder, and no place for a repository; choose a project's own folder",
    "$1 是主目录或系统文件夹，不宜创建仓库；请选择项目自己的文件夹",
  ],
  ["The folder for documents must be one inside the project, such as %s.", "文档文件夹必须位于项目内，例如 $1。"],
  ["There is no team %q.%s The teams are: %s.", "没有团队 $1。现有团队：$3。"],
  ["There is no delivery %q.", "没有交付 $1。"],
  ["%i has started already.", "$1 已经开始。"],
  ["Review %s no longer waits. Nothing has changed.", "审核 $1 已不再等待，未做任何改动。"],
  ["Review %s cannot be terminated, as %s no longer waits to start.", "$2 已不再等待开始，无法终止审核 $1。"],
  ["An assignee has at most %d bytes, and a reason %d KB.", "负责人最多 $1 字节，原因最多 $2 KB。"],
  ["%s follows its agent's work, and is not moved by hand", "$1 跟随智能体的工作进展，不能手动移动"],
  [
    "%s follows its execution, so it can only be closed; decide its review, or resume it",
    "$1 跟随其执行的进展，只能关闭；请处理其审核，或继续执行",
  ],
  ["%s waits to be landed; decide its review", "$1 正等待合入，请处理其审核"],
  ["%s is %i already", "$1 的状态已是 $2"],
  ["%i is %i, and can go only to %s", "$1 的状态是 $2，只能改为 &3"],
  ["the execution of %s has not ended; stop it first", "$1 的执行尚未结束，请先停止"],
  [
    "%s is for the delivery's own agents to mend and verify, until its execution ends",
    "在执行结束之前，$1 由交付自己的智能体修复和验证",
  ],
  ["The blueprint no longer has it.", "蓝图中已没有此任务。"],
  ["Its driver died.", "驱动它的进程已退出。"],
];

/** The words inside the tiers and their stages: identities, labels, and the instructions of human tasks. */
export const tierWords: Record<string, string> = {
  Commit: "提交",
  Merge: "合并",
  "Not a patch": "不是补丁",
  "Dev task": "开发任务",
  "Product manager": "产品经理",
  Designer: "设计师",
  Architect: "架构师",
  "Design reviewer": "设计评审员",
  "QA engineer": "测试工程师",
  "Product owner": "产品负责人",
  "The project's check command": "项目的检查命令",
  "The optional stages that run": "要运行的可选阶段",
  "The folder for its documents": "文档文件夹",
  "The file of the project's conventions": "项目约定文件",
  "Questions and answers about the request": "关于需求的问答",
  "A person accepted that it fails on the base": "已人工接受基线检查未通过",
  "The request does not seem to apply as a patch. Accept to go on all the same, with what you write here, or terminate.":
    "此需求似乎不适合作为补丁处理。通过则带上你写的内容继续，也可以终止。",
  "The work passed on conditions, which are cards on the board. Commit it and leave those open, or send it to a developer with what you write here.":
    "工作有条件通过，各项条件已作为卡片列在看板上。可以提交并保留这些条件，也可以带上你写的内容交给开发者。",
  "Acceptance did not pass the work, and nothing has been committed. Accept to send it to a developer with what you write here, reject to have it judged again, or terminate.":
    "工作未通过验收，尚未提交任何内容。通过则带上你写的内容交给开发者，驳回则重新验收，也可以终止。",
  "The fix rounds are used up, and nothing has been committed. Accept to have a developer try again with what you write here, or terminate.":
    "修复轮次已用完，尚未提交任何内容。通过则让开发者带上你写的内容再试一次，也可以终止。",
};
