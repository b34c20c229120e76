/** What validation finds in a workflow file. */
export const problems: [string, string][] = [
  ["In %s, line %d: %s", "$1 第 $2 行：@3"],
  ["line %d: %s", "第 $1 行：@2"],
  [
    "%s, which is over the limit. Make it smaller, or share the work out with a map or subworkflows.",
    "@1，超出上限。请精简，或用遍历节点、子工作流分担。",
  ],
  [
    "There are %d more problems from this line on. Mend those above, and validate again.",
    "从此行起还有 $1 个问题。请先修正上面的问题，再重新校验。",
  ],
  [
    "The file is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.",
    "文件既不是 UTF-8，也不是带 BOM 的 UTF-16。请另存为 UTF-8。",
  ],
  [
    "The file is empty. A workflow starts with `baton: 1`, and has `nodes` and `edges`.",
    "文件为空。工作流以 `baton: 1` 开头，并包含 `nodes` 和 `edges`。",
  ],
  [
    "The file is not valid YAML: %s. Check the indentation and brackets from this line on, and put quotes round text that holds `: ` or starts with a symbol.",
    "文件不是有效的 YAML：$1。请从此行起检查缩进和括号；含有 `: ` 或以符号开头的文本须加引号。",
  ],
  [
    "This line is indented with a tab, which YAML does not allow, as its width is ambiguous. Indent with spaces.",
    "此行用制表符缩进，其宽度不确定，YAML 不允许。请改用空格。",
  ],
  [
    "This line has a no-break space, as text copied from a web page may, where YAML needs a plain one. Type the space again.",
    "此行含有不换行空格（常见于从网页复制的文本），而 YAML 需要普通空格。请重新输入该空格。",
  ],
  [
    "This line is a Markdown code fence. Remove it, and the one at the end.",
    "此行是 Markdown 代码围栏。请删除它和末尾的那一行。",
  ],
  [
    "Neither JSON nor YAML has `//` comments. Remove this one, or begin it with `#`.",
    "JSON 和 YAML 都不支持 `//` 注释。请删除，或改以 `#` 开头。",
  ],
  [
    "A second YAML document starts here, and a file holds one workflow. Remove the `---` or move the rest to its own file.",
    "此处开始了第二个 YAML 文档，而一个文件只能有一个工作流。请删除 `---`，或把其余内容移到单独的文件。",
  ],
  [
    'YAML takes an unquoted `!` at the start of a value for a tag, and drops it. Put the whole value in quotes, as in `when: "!passed"`.',
    '值开头的 `!` 未加引号时，会被 YAML 当作标签丢弃。请给整个值加引号，如 `when: "!passed"`。',
  ],
  [
    "This is not marked as a Baton workflow. Add `baton: 1` at the top.",
    "文件未标记为 Baton 工作流。请在开头添加 `baton: 1`。",
  ],
  [
    "This Baton reads format 1, and the file asks for %q. Write `baton: 1`, or update Baton.",
    "此版本的 Baton 读取格式 1，而文件要求 $1。请写成 `baton: 1`，或更新 Baton。",
  ],
  ["%q is here twice; it is also on line %d. Remove or rename one.", "$1 重复，第 $2 行也有。请删除或重命名其中一个。"],
  [
    "%q is not a key of %s; it belongs to type %s. Remove it, or change the type.",
    "$1 不是@2的键，它属于类型 &3。请删除它，或更改类型。",
  ],
  ["%q is not a key of %s. Use %s.", "$1 不是@2的键。请使用 &3。"],
  ["`%s` is missing. Add it: %s.", "缺少 `$1`。请添加：@2。"],
  ["`%s` cannot be %s. Make it %s.", "`$1` 不能是 @2，应为@3。"],
  [
    "%q cannot be %s. Use up to 64 letters, digits, `_` and `-`, with no `-` first.",
    "$1 不能用作@2。请使用最多 64 个字母、数字、`_` 和 `-`，且不以 `-` 开头。",
  ],
  [
    "%q is the name of the request, so an input cannot have it. Rename the input.",
    "$1 是需求的名称，输入不能使用。请重命名该输入。",
  ],
  [
    "%q in `%s` is not a path inside the working directory. Write it relative to that directory, without `..`.",
    "`$2` 中的 $1 不是工作目录内的路径。请写成相对于该目录的路径，且不含 `..`。",
  ],
  ["`schema` is not a valid JSON Schema: %s. Correct the schema.", "`schema` 不是有效的 JSON Schema：@1。请修正。"],
  ["The default does not fit: %s. Change the default or the type.", "默认值不合适：@1。请修改默认值或类型。"],
  ["%s cannot go with %s. Change or remove one of them.", "@1 与 @2 不能同时使用。请修改或删除其中之一。"],
  [
    "No node is of type start. Add `start: {type: start}` and an edge from it.",
    "没有 start 类型的节点。请添加 `start: {type: start}` 和一条从它出发的连线。",
  ],
  [
    "No node is of type end. Add `end: {type: end}` and an edge to it.",
    "没有 end 类型的节点。请添加 `end: {type: end}` 和一条指向它的连线。",
  ],
  [
    "%s is a second start node, after %s. Keep one, and give it several edges.",
    "$1 是 $2 之外的第二个开始节点。请只保留一个，并从它引出多条连线。",
  ],
  [
    "%s is a second end node, after %s. Keep one, and lead several edges to it.",
    "$1 是 $2 之外的第二个结束节点。请只保留一个，并让多条连线指向它。",
  ],
  [
    "%s names %q, and no node has that id%s. Correct the id, or add the node.",
    "@1 引用了 $2，但没有此标识的节点@3。请更正标识，或添加该节点。",
  ],
  [
    "No edge may lead to %s, the start node. To loop, lead it to the first node after that.",
    "连线不能指向开始节点 $1。如需循环，请指向它之后的第一个节点。",
  ],
  [
    "No edge may leave %s, the end node. Start it at a node before that.",
    "连线不能从结束节点 $1 出发。请改从它之前的节点出发。",
  ],
  [
    "No path leads from %s to %s, so it would never run. Add an edge to it, or remove it.",
    "从 $1 无法到达 $2，它永远不会运行。请添加指向它的连线，或删除它。",
  ],
  [
    "The cycle through %s and %s can be entered at either, so it has no first node to count rounds at. Lead every edge from outside to one node of it.",
    "经过 $1 和 $2 的循环从两处都能进入，无法确定从哪个节点计算轮数。请让外部的连线都指向其中同一个节点。",
  ],
  [
    "`max_iterations` is on the edge from %s to %s, which closes no loop. Move it to the edge that leads back, or remove it.",
    "从 $1 到 $2 的连线不构成循环，却设置了 `max_iterations`。请把它移到返回的连线上，或删除。",
  ],
  [
    "The edge has the route %q, but %s has %s routing, which ignores routes. Give the node `routing: agent` or `routing: human`, or use `when`.",
    "连线设置了路线 $1，但 $2 的 routing 为 $3，会忽略路线。请为节点设置 `routing: agent` 或 `routing: human`，或改用 `when`。",
  ],
  [
    "%s has `routing: agent`, but none of its edges has a `route` to pick. Name the routes, or remove `routing`.",
    "$1 设置了 `routing: agent`，但它的连线都没有可选的 `route`。请为路线命名，或删除 `routing`。",
  ],
  ["%s has no artifact named %q%s. Use %s.", "$1 没有名为 $2 的产物@3。请使用 $4。"],
  ["The %s %q cannot be read: %s.", "无法读取@1 $2：@3。"],
  [
    "The %s %q is used inside itself, so it would never end. Remove this use of it.",
    "@1 $2 引用了自身，永远不会结束。请删除此处的引用。",
  ],
  [
    "The workflow %q needs an input named %s. Give it one with `mapping: {%s: output}` on an edge to %s.",
    "工作流 $1 需要名为 $2 的输入。请在指向 $4 的连线上用 `mapping: {$3: output}` 提供。",
  ],
  ["`%s: %.200s` cannot be used: %s. Correct the expression.", "无法使用 `$1: $2`：@3。请修正表达式。"],
  ["`%s` reads `%s`, but %s.", "`$1` 读取了 `$2`，但@3。"],
  [
    "`%s` reads the input %q, which the workflow does not have%s. Correct the name, or declare it under `inputs`.",
    "`$1` 读取了输入 $2，但工作流没有该输入@3。请更正名称，或在 `inputs` 下声明。",
  ],
  [
    "`%s` reads %s, which does not come before %s. Read a node on a path from the start to here.",
    "`$1` 读取了 $2，但它不在 $3 之前。请读取从开始到此处的路径上的节点。",
  ],
  ["`%s` compares `%s` with %q, which it never is. Use %s.", "`$1` 将 `$2` 与 $3 比较，但它不可能取该值。请使用 &4。"],
  [
    "%s write in the working directory, so they take turns. To run them side by side, give them `isolate: true`, or `access: read`.",
    "@1 都会写入工作目录，只能轮流运行。如需并行，请设置 `isolate: true` 或 `access: read`。",
  ],
];
