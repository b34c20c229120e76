/** What an import from dsh-workflow reports. */
export const moving: [string, string][] = [
  ["Baton does not allow the id %q, so it was changed.", "Baton 不允许使用 ID $1，已改名。"],
  [
    "The working directory %s is another system's, so the workflow names none.",
    "工作目录 $1 属于其他系统，因此工作流未指定目录。",
  ],
  ["The model %s is retired, so the agent's own model is used.", "模型 $1 已停用，改用智能体自己的模型。"],
  ["Baton has no setting like %s, so it was left out.", "Baton 没有 $1 这样的设置，已略去。"],
  ["%s does not go with the output's format, so it was left out.", "$1 与输出格式不匹配，已略去。"],
  [
    "Baton has no %s, so a failure of this node fails the execution, as it did.",
    "Baton 没有 $1，因此与原先一样，此节点失败会使执行失败。",
  ],
  ["The output's schema is not valid, so it was left out: %s", "输出的 schema 无效，已略去：$1"],
  ["The default of the input %s does not fit its type, so it was left out.", "输入 $1 的默认值与其类型不符，已略去。"],
  [
    "The input %s has a type that Baton lacks, so it has the nearest.",
    "Baton 没有输入 $1 的类型，已改用最接近的类型。",
  ],
  ["A review in the mode %s never stopped a run, so it was left out.", "$1 模式的审核从不暂停运行，已略去。"],
  [
    "A time-out never accepts in Baton, so the review goes on waiting in place of %s.",
    "在 Baton 中超时不会自动接受，因此审核会继续等待，而不是 $1。",
  ],
  ["The review allowed only %s, so accept was added.", "该审核只允许 $1，已加上“接受”。"],
  [
    "The condition `%s` has no equivalent, so a person picks this node's edges.",
    "条件 `$1` 没有对应写法，改由人工选择此节点的连线。",
  ],
  ["Nothing picks the route %s, so its edge is always open.", "路由 $1 不会被选择，因此其连线始终畅通。"],
  [
    "The node has %s routing and no edge to pick by it, so it takes them all.",
    "该节点使用 $1 路由，却没有可供选择的连线，因此会走所有连线。",
  ],
  [
    "The node has no artifact named %s, so its whole output crosses the edge.",
    "该节点没有名为 $1 的产物，因此连线传递其全部输出。",
  ],
  [
    "No edge may lead to the start or leave the end, so the one to %s was left out.",
    "连线不能指向开始节点或从结束节点引出，已略去指向 $1 的连线。",
  ],
  [
    "No path led to %s, so it has an edge from the start that is never taken.",
    "没有路径通向 $1，已从开始节点为它加了一条不会经过的连线。",
  ],
  ["No path led to the end, so %s has an edge to it.", "没有路径通向结束节点，已从 $1 加了一条连线。"],
  [
    "A loop has one way in, so the edge to %s leads to the loop's first node.",
    "循环只能有一个入口，指向 $1 的连线已改为指向循环的第一个节点。",
  ],
  [
    "A node of the loop could run only %s times, so that is the loop's bound.",
    "循环中有节点最多只能运行 $1 次，已以此为循环上限。",
  ],
  ["The workflow no longer has %s, so its outputs were left out.", "工作流中已没有 $1，其输出已略去。"],
  [
    "It is a rework of %s, which is gone, so its instruction stands for the request.",
    "它是 $1 的返工，而原执行已不存在，因此以返工指示作为请求。",
  ],
  ["The file that held %s is gone, so only its beginning was kept.", "保存 $1 的文件已不存在，只保留了开头部分。"],
  ["The files of %s were left out, and its text was kept.", "已略去 $1 的文件，保留了其文本。"],
  [
    "This execution was imported from dsh-workflow, which kept no prompts, transcripts or file changes.",
    "此执行导入自 dsh-workflow，该工具不保存提示词、对话记录和文件改动。",
  ],
  [
    "An imported execution has no record of its file changes, so none can be restored. Rework it without a restore.",
    "导入的执行没有文件改动记录，无法还原文件。请在不还原的情况下返工。",
  ],
  ["The rework's instruction was: %s", "返工指示：$1"],
  [
    "dsh-workflow recorded only that this execution began: it was cut off, or is still running",
    "dsh-workflow 只记录了此执行的开始：它已中断，或仍在运行",
  ],
  ["the JSON is broken on line %d: %w", "JSON 在第 $1 行有误：$2"],
  ["the file has more than %d MiB, which is over the limit", "文件大于 $1 MiB，超出上限"],
  ["Its id, %s, is also that of %s. Give it another.", "它的 ID $1 与 $2 重复。请换一个。"],
  [
    "The workflow that it is a version of is missing, or could not be imported.",
    "此版本所属的工作流不存在，或未能导入。",
  ],
  [
    "Revision %d of its workflow is something else here, or the workflow was deleted.",
    "其工作流的修订版 $1 在这里是别的内容，或该工作流已被删除。",
  ],
  [
    "Baton has its own %s, which was left as it is. Delete or rename that to import this one.",
    "Baton 已有自己的 $1，未作改动。删除或重命名后即可导入。",
  ],
  ["The execution has no copy of its workflow, and %s is gone.", "此执行没有保存工作流副本，而 $1 已不存在。"],
  [
    "Execution %s was imported, and its folder is not on this machine. Give its workflow a working directory, and try again.",
    "执行 $1 是导入的，其文件夹不在本机。请为其工作流设置工作目录后重试。",
  ],
  [
    "%s was saved by dsh-workflow, which could not read it afterwards. Export the workflow to another file.",
    "$1 由 dsh-workflow 保存，覆盖后该工具将无法读取。请导出到其他文件。",
  ],
];
