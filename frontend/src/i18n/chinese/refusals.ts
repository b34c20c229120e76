/** What the service refuses to do. */
export const refusals: [string, string][] = [
  [
    "%q is not a date. Write it as year-month-day, such as 2027-01-31.",
    "$1 不是日期。请按“年-月-日”填写，例如 2027-01-31。",
  ],
  [
    "The period ends on %s, before it begins on %s. Swap the two days.",
    "结束日期 $1 早于开始日期 $2。请对调这两个日期。",
  ],
  ["%s could not be written: %v. Choose another place.", "无法写入 $1：@2。请选择其他位置。"],
  ["%s has no version %d of %s.", "$1 的 $3 没有版本 $2。"],
  ["%s has no artifact named %s in either execution.", "两次执行中，$1 都没有名为 $2 的产物。"],
  ["%s has no artifact named %s.", "$1 没有名为 $2 的产物。"],
  [
    "%s is the record of what %s changed. To undo changes, rework the node with a restore.",
    "$1 是 $2 的改动记录。如需撤销改动，请从该节点返工并还原文件。",
  ],
  [
    "%s is the record of what %s changed. Edit those files in %s itself.",
    "$1 是 $2 的改动记录。请直接在 $3 中编辑这些文件。",
  ],
  [
    "A version can be restored at a review of %s that allows an edit, or once the execution has ended.",
    "只有在 $1 的审核允许编辑时，或执行结束后，才能恢复版本。",
  ],
  ["Execution %s has no attempt %d.", "执行 $1 没有第 $2 次尝试。"],
  [
    "The files that the review showed cannot be checked: %v. Put the folder back, or terminate the execution.",
    "无法核对审核所显示的文件：@1。请放回该文件夹，或终止执行。",
  ],
  ["A branch starts from %q or from %q, not from %q.", "分支只能从 $1 或 $2 开始，不能从 $3 开始。"],
  [
    "%s has uncommitted edits, in %d files. Say whether the branch starts from them or without them. Either way they stay uncommitted, and yours.",
    "$1 中有 $2 个文件的修改尚未提交。请选择分支是否包含它们。无论如何，它们都会原样保留，不被提交。",
  ],
  [
    "%s lies in a submodule, which Baton does not commit to. Move it out of %s, and try again.",
    "$1 位于子模块中，Baton 不向子模块提交。请把它移出 $2 后重试。",
  ],
  [
    "%s has changed in %s since the execution completed. Commit that there with git, or undo it, and merge again.",
    "执行完成后，$2 中的 $1 又有改动。请在那里用 git 提交或撤销，再重新合并。",
  ],
  ["Execution %s did not work on a branch.", "执行 $1 没有在分支上工作。"],
  [
    "Execution %s is still at work on that branch. Let it finish, or stop it.",
    "执行 $1 仍在该分支上工作。请等它完成，或停止它。",
  ],
  [
    "The branch %s has been %s, and its worktree is gone. Run the workflow anew.",
    "分支 $1 @2，其工作树已移除。请重新运行工作流。",
  ],
  [
    "The last execution on that branch, %s, ended as %s, so its work is not merged. Resume or rework it first.",
    "该分支上最近的执行 $1 的状态为“@2”，因此不合并其改动。请先继续或返工。",
  ],
  [
    "The branch conflicts with your work in %s, so nothing was changed. Merge it with git, or rework the execution.",
    "分支与你在 $1 中的改动冲突，因此未做任何更改。请用 git 合并，或返工。",
  ],
  ["%s of %s is not a record of changed files.", "$2 的 $1 不是文件改动记录。"],
  ["The files of execution %s cannot be brought back: %v.", "无法找回执行 $1 的文件：@2。"],
  [
    "%s can be held to its `access` only in a copy, which takes git: %v. Install git.",
    "$1 的 `access` 只有在副本中才能强制执行，这需要 git：@2。请安装 git。",
  ],
  ["Execution %s has ended as %s, so there is nothing to %s.", "执行 $1 已结束（@2），无法@3。"],
  [
    "Execution %s has completed, so there is nothing to resume. Rework it from a node instead.",
    "执行 $1 已完成，无需继续。可以从某个节点返工。",
  ],
  ["The message is empty.", "消息为空。"],
  [
    "No agent of execution %s is running, so none can be told anything.",
    "执行 $1 没有正在运行的智能体，无法发送消息。",
  ],
  ["There is no execution %q.", "没有执行 $1。"],
  ["The time for review %s is up.", "审核 $1 已超时。"],
  ["Review %s no longer waits: %s. Nothing has changed.", "审核 $1 已不再等待处理：@2。未做任何更改。"],
  ["New content goes only with an edit, and this decision is %s.", "只有编辑才能附带新内容，而本次决定是“@1”。"],
  [
    "An edit needs its new content, from one place: a file, a text or an earlier version.",
    "编辑需要新内容，且只能有一个来源：文件、文本或较早的版本。",
  ],
  ["%s is of kind %s, so its new version must be a file or a folder.", "$1 的类型是 $2，新版本必须是文件或文件夹。"],
  [
    "%s is not UTF-8 or UTF-16 text of at most %d MB, an image or a document. Save it as UTF-8.",
    "$1 不是图片、文档或 $2 MB 以内的 UTF-8、UTF-16 文本。请另存为 UTF-8。",
  ],
  ["Only the output can be supplied here, not %s.", "此处只能提供输出，不能提供 $1。"],
  ["The contract of %s asks for text, and this is of kind %s.", "$1 的契约要求文本，而此内容的类型是 $2。"],
  ["The new version is empty. Was it saved?", "新版本为空。是否尚未保存？"],
  ["The edit does not meet the contract of %s. %v", "编辑后的内容不符合 $1 的契约。$2"],
  ["%s is JSON, and the edit is not.", "$1 是 JSON，而编辑后的内容不是。"],
  [
    "The reports of %s must be in order before its output can be supplied. %v",
    "$1 的报告符合要求后，才能手动提供输出。$2",
  ],
  [
    "There is no draft %q. Its workflow may have been deleted. Open the workflow again.",
    "没有草稿 $1，其工作流可能已被删除。请重新打开工作流。",
  ],
  [
    "The draft was changed elsewhere while you typed, in the same place. Copy what you need, and show the text again.",
    "你输入时，草稿的同一位置在别处被修改了。请复制需要的内容，再重新显示文本。",
  ],
  [
    "The workflow %q was deleted, moved or never saved. Its executions still show it as it ran.",
    "工作流 $1 已被删除、移动或从未保存。其执行记录仍显示运行时的内容。",
  ],
  [
    "A saved workflow must be valid. Mend its problems first; your edits are kept meanwhile.",
    "工作流没有问题才能保存。请先修正，你的修改会保留。",
  ],
  [
    "The saved workflow was edited after %s was imported, and the two changes conflict. Make them agree, in the file or in the editor. The file differs thus:\n%s",
    "导入 $1 后，已保存的工作流又被编辑过，两处修改有冲突。请在文件或编辑器中改为一致。文件的差异如下：\n$2",
  ],
  [
    "%s is read-only. Make it writable, or export the workflow to another file.",
    "$1 是只读的。请设为可写，或把工作流导出到其他文件。",
  ],
  ["Cannot write %s: %v. Your edits are kept.", "无法写入 $1：@2。你的修改已保留。"],
  ["%q is not a full path. Give the folder too.", "$1 不是完整路径。请包含文件夹。"],
  ["%s is already there. Choose another name.", "$1 已存在。请换一个名称。"],
  ["%s is not a saved workflow.", "$1 不是已保存的工作流。"],
  [
    "The workflow %q is disabled. Enable it in its editor, or rehearse it.",
    "工作流 $1 已停用。请在编辑器中启用，或改为演练。",
  ],
  [
    "The workflow %q has changes by an agent. It is disabled until a person has looked at them and enabled it.",
    "工作流 $1 含有智能体所做的更改。在有人查看并启用之前，它保持停用。",
  ],
  [
    "The workflow %q is at revision %d, and you were shown revision %d. Look at it again.",
    "工作流 $1 已是修订版 $2，而你看到的是修订版 $3。请重新查看。",
  ],
  [
    "Revision %d of %q has changes by an agent, and was never enabled. Use the current revision.",
    "$2 的修订版 $1 含有智能体所做的更改，且从未启用。请使用当前修订版。",
  ],
  ["The draft has changes by an agent. Keep or undo them first.", "草稿含有智能体所做的更改。请先保留或撤销它们。"],
  ["The draft has changed since you were shown it. Look at it again.", "草稿在你查看之后又有改动。请重新查看。"],
  ["This Baton only rehearses, so it asks no agent.", "此 Baton 只做演练，不会调用智能体。"],
  [
    "An agent is already at work on this draft. Wait for it, or stop it.",
    "已有智能体在处理此草稿。请等待，或将其停止。",
  ],
  ["The workflow's text cannot be read. Mend it first.", "无法读取工作流的文本。请先修正。"],
  ["The agent left a problem. %s", "智能体留下了一个问题。@1"],
  ["The workflow has no input named %q.%s", "工作流没有名为 $1 的输入。@2"],
  ["The input %s is required. Give it a value.", "输入 $1 为必填项，请填写。"],
  ["The input %s takes one value, and was given %d.", "输入 $1 只接受一个值，却收到了 $2 个。"],
  ["The input %s is of type %s, and %s is not that.", "输入 $1 的类型是 $2，$3 不符合。"],
  ["The input %s cannot be taken: %v.", "无法接收输入 $1：@2。"],
  ["The input %s accepts %v, and what it was given is of kind %s.", "输入 $1 接受 $2，而所给内容的类型是 $3。"],
  ["the input %s must be %s, not %.60q", "输入 $1 必须是@2，不能是 $3"],
  [
    "Baton holds no content for %s in this version: it was removed, or too large to keep.",
    "此版本中没有 $1 的内容：它已被删除，或因过大而未保存。",
  ],
  [
    "A download holds at most %d MB. Use `baton artifacts export` for this one.",
    "下载内容不能超过 $1 MB。请改用 `baton artifacts export`。",
  ],
  ["The folder %s is no longer there.", "文件夹 $1 已不存在。"],
  [
    "The opened copy is the same as this version. Save it in its program first.",
    "打开的副本与此版本相同。请先在相应程序中保存。",
  ],
  [
    "%s names the model %q, which the agent %s does not offer.%s It offers: %s.",
    "$1 指定了模型 $2，但智能体 $3 不提供该模型。@4可用的模型：$5。",
  ],
  [
    "The check %s cannot run: %v. Install it, or add its folder to PATH.",
    "检查 $1 无法运行：@2。请安装该程序，或把它所在的文件夹加入 PATH。",
  ],
  ["%q is not allowed for %s, so there is nothing to forget.", "$2 中并未允许 $1，无需撤销。"],
  [
    "The %s is over %d MB. Put the material in the project folder and refer to it.",
    "@1超过 $2 MB。请把材料放入项目文件夹，再引用它。",
  ],
  ["The %s is not UTF-8 text.", "@1不是 UTF-8 文本。"],
  ["%s is not a valid workflow. Mend it and try again.", "@1 不是有效的工作流。请修正后重试。"],
  ["The workflow has no revision %d.", "工作流没有修订版 $1。"],
  ["Cannot read %s: %v.", "无法读取 $1：@2。"],
  [
    "Several saved workflows are named %q. Give one of their ids: %s.",
    "有多个已保存的工作流名为 $1。请指定其中一个标识：$2。",
  ],
  [
    "%q is not a workflow file, a saved workflow or template:ID.%s",
    "$1 不是工作流文件、已保存的工作流或 template:ID。@2",
  ],
  ["%s has no revisions yet. It gets its first when it is run.", "$1 还没有修订版本，首次运行时会产生。"],
  [
    "Files that are ignored, as by .gitignore, are in no snapshot and stay as they are, unless a contract names them.",
    "被忽略的文件（如 .gitignore 所列）不在快照中，将保持不变，除非契约指定了它们。",
  ],
  ["A rehearsal changed no file of yours.", "演练没有改动你的任何文件。"],
  [
    "Nothing was restored, because these files may hold somebody else's work: %s.%s You can replace them all the same, and undo it afterwards.",
    "未还原任何内容，因为这些文件可能含有他人的改动：$1。@2你仍然可以覆盖它们，之后也可撤销。",
  ],
  [
    "An execution is writing in %s. Try again when it has finished, or pause it.",
    "有执行正在写入 $1。请等它完成后重试，或暂停它。",
  ],
  ["Execution %s did not begin with a restore, so there is none to undo.", "执行 $1 开始时没有还原文件，无需撤销。"],
  ["Execution %s is still at work on the restored files. Stop it first.", "执行 $1 仍在使用还原的文件。请先停止它。"],
  ["Execution %s has not ended. Stop it before deleting it.", "执行 $1 尚未结束。请先停止再删除。"],
  [
    "Execution %s has work of %s that was never merged. Land it or discard it first.",
    "执行 $1 中有 $2 尚未合并的改动。请先合入或放弃。",
  ],
  [
    "Execution %s still has the worktree of the branch %s. Merge or close that first.",
    "执行 $1 仍有分支 $2 的工作树。请先合并或关闭。",
  ],
  ["There is no review %q.", "没有审核 $1。"],
  ["A rework needs a reason, which goes to the agent.", "返工需要填写原因，它会发给智能体。"],
  ["Overwriting goes only with a restore.", "只有还原文件时才能覆盖。"],
  [
    "The workflow is no longer valid. Mend it, or rework with the original revision.",
    "工作流现在存在问题。请修正，或使用原修订版返工。",
  ],
  [
    "The workflow has gained an input that a rework cannot fill.\n%s\nRun it anew, or rework with the original revision.",
    "工作流新增了返工无法填写的输入。\n@1\n请重新运行，或使用原修订版返工。",
  ],
  [
    "Execution %s has not ended. Let it finish or stop it, then rework it.",
    "执行 $1 尚未结束。请等它完成或停止它，再返工。",
  ],
  ["This Baton only rehearses, and execution %s was real.", "此 Baton 只能演练，而 $1 是真实的执行。"],
  [
    "Execution %s has been resumed as %s, which ended as %s. Resume or rework that one.",
    "执行 $1 已作为 $2 继续，其状态为“@3”。请对后者继续或返工。",
  ],
  [
    "As a template it would not work, since a template has no files beside it. Save what it includes first.",
    "模板旁没有其他文件，因此它无法作为模板使用。请先保存它引用的内容。",
  ],
  ["Execution %s has no unmerged work of %s.", "执行 $1 中没有 $2 未合并的改动。"],
  [
    "Execution %s has not ended, and may yet merge that work itself. Stop it first.",
    "执行 $1 尚未结束，仍可能自行合并这些改动。请先停止它。",
  ],
  [
    "That work conflicts with the project in %s, so nothing was changed.",
    "这些改动与项目在 $1 中冲突，因此未做任何更改。",
  ],
  ["the review is no longer open", "该审核已不再等待处理"],
  ["a model, a budget or a muted guard goes only with a retry", "只有重试时才能更换模型、调整预算或关闭防护"],
  ["an edit needs the new content", "编辑需要新内容"],
  [
    "a question needs an answer: pick an option, or give the answer as the reason",
    "提问需要回答：请选择一个选项，或填写回答",
  ],
  ["say which way to go: %s", "请选择去向：$1"],
  ["pick only one of %s", "只能选择其中之一：$1"],
  ["%q is not one of the choices: %s", "$1 不在选项之中：$2"],
  ["a rejection needs a reason, which goes to the agent", "驳回需要填写原因，它会发给智能体"],
  [
    "%q is not an agent that ran before this review; a rejection can go to %s",
    "$1 不是在此审核之前运行的智能体；可以退回给 $2",
  ],
  ["the new budget must be above the %d fresh tokens already spent", "新预算必须高于已用去的 $1 个非缓存 token"],
  [
    "the condition of this edge, %s, would not hold for the edit; reject the work or terminate instead",
    "编辑后将不满足此连线的条件 $1；请改为驳回或终止",
  ],
  ["no agent of this execution is running, so none can be told anything", "本次执行没有正在运行的智能体，无法发送消息"],
  ["name one of the agents that are running: %s", "请指定一个正在运行的智能体：$1"],
  [
    "%s has no finished result to put a version back into; rework it instead",
    "$1 没有已完成的结果，无法恢复版本；请改为返工",
  ],
  [
    "the workflow no longer has %s; rework with the original revision, or from another node",
    "工作流中已没有 $1；请使用原修订版，或从其他节点返工",
  ],
  ["%s does no work; rework a node before it", "$1 不执行任何工作；请从它之前的节点返工"],
  ["nothing can be started while Baton is closing", "Baton 正在关闭，无法启动任何工作"],
];
