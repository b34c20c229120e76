/** The doctor's findings, and what goes wrong in setting an agent up or talking to it. */
export const agents: [string, string][] = [
  ["%s is not a program that can be run", "$1 不是可运行的程序"],
  ["%i was not found, because PATH is empty", "PATH 为空，找不到 $1"],
  ["%i was not found in %s", "在以下位置找不到 $1：$2"],
  ["Mend config.yaml in %s.", "请修正 $1 中的 config.yaml。"],
  [
    "Without it, changed files are listed but cannot be restored, and no node works in a copy. Install git.",
    "没有它，改动的文件只能列出而无法还原，节点也不能在副本中工作。请安装 git。",
  ],
  ["The agent answered, but did not run the command.", "智能体作了回答，但没有运行命令。"],
  ["The agent ran a shell command in %s.", "智能体已在 $1 中运行 shell 命令。"],
  ["The agent could not run a shell command: %s", "智能体无法运行 shell 命令：@1"],
  ["The agent did not finish within %s.", "智能体未能在 $1 内完成。"],
  [
    "There is no agent named %q. Use one of these: %s. Or add it in Baton's settings.",
    "没有名为 $1 的智能体。请从以下选择：$2，或在 Baton 的设置中添加。",
  ],
  ["no agent can be started while Baton is closing", "Baton 正在关闭，无法启动智能体"],
  [
    "Install it, or correct the agent's command in Baton's settings.",
    "请安装它，或在 Baton 的设置中更正智能体的命令。",
  ],
  [
    "DSH's desktop app has one: in Baton's settings, set the agent's command to %s",
    "DSH 桌面应用自带该程序：请在 Baton 的设置中把智能体的命令设为 $1",
  ],
  [
    "Install DeepSeek Harness with `npm install -g @deepseek-ai/dsh@0.1.0-rc.8 --before=2026-08-21`, or give its command in Baton's settings.",
    "请用 `npm install -g @deepseek-ai/dsh@0.1.0-rc.8 --before=2026-08-21` 安装 DeepSeek Harness，或在 Baton 的设置中填写它的命令。",
  ],
  [
    "%s. Baton is using DSH's ACP profile instead, which reports no token usage and cannot ask questions.",
    "@1。Baton 改用 DSH 的 ACP 模式，该模式不报告 token 用量，也无法提问。",
  ],
  [
    "%s. Check that `dsh web` works in a terminal, and update DSH and Baton.",
    "@1。请确认 `dsh web` 能在终端中运行，并更新 DSH 和 Baton。",
  ],
  [
    "the connection to DSH was lost (%v). Check that it is running, then try again",
    "与 DSH 的连接已断开（@1）。请确认它仍在运行，然后重试",
  ],
  ["%w. Check that it is running, then try again", "@1。请确认它正在运行，然后重试"],
  ["DSH did not answer as Baton expects: %s", "DSH 的响应不符合 Baton 的预期：@1"],
  ["DSH refused: %s", "DSH 拒绝了请求：$1"],
  ["DSH has been shut down, because Baton is closing", "Baton 正在关闭，DSH 已停止"],
  ["The folder %s does not exist. Create it, or choose another.", "文件夹 $1 不存在。请创建它，或另选一个。"],
  [
    "the model's reply was cut off at its length limit. Ask for less at a time, or raise the limit in DSH",
    "模型的回复达到长度上限而被截断。请减少单次要求的内容，或在 DSH 中提高上限",
  ],
  [
    "the turn was ended in DSH (%s), and not by Baton. Try again",
    "本轮对话在 DSH 中被结束（@1），并非 Baton 所为。请重试",
  ],
  [
    "DSH has no API key for this model. Run `dsh web` and enter one on its Models page, or set DEEPSEEK_API_KEY and start Baton again. DSH said: %s",
    "DSH 没有此模型的 API 密钥。请运行 `dsh web` 并在 Models 页面填写，或设置 DEEPSEEK_API_KEY 后重启 Baton。DSH 的消息：$1",
  ],
  [
    "The model's provider refused the API key (%s). Run `dsh web` and correct it on its Models page, or correct DEEPSEEK_API_KEY and start Baton again.",
    "模型提供方拒绝了 API 密钥（$1）。请运行 `dsh web` 并在 Models 页面更正，或更正 DEEPSEEK_API_KEY 后重启 Baton。",
  ],
  ["the model call failed (%s): %s", "模型调用失败（$1）：$2"],
  ["The model call failed, and DSH is trying again: %s", "模型调用失败，DSH 正在重试：$1"],
  [
    "the agent's access was changed to %s outside Baton, so Baton halted it. Check what it changed before you try again",
    "智能体的权限在 Baton 之外被改为 $1，Baton 已将其中止。重试前请检查它的改动",
  ],
  [
    "DSH was stopped, because it would not halt an agent. Baton starts it again for the next attempt",
    "DSH 未能中止智能体，因此已被停止。下次尝试时 Baton 会重新启动它",
  ],
  [
    "Baton did not start this DSH host, so it cannot stop these background jobs: %s",
    "此 DSH 宿主不是 Baton 启动的，因此无法停止这些后台任务：$1",
  ],
  ["Baton stopped the background jobs that the agent left running: %s", "Baton 已停止智能体遗留的后台任务：$1"],
  ["Baton cannot use the DSH host at %s: %v. %s", "Baton 无法使用位于 $1 的 DSH 宿主：@2。@3"],
  ["start DSH: %w", "无法启动 DSH：@1"],
  [
    "DSH stopped unexpectedly (%s). Baton starts it again for the next attempt",
    "DSH 意外停止（$1）。下次尝试时 Baton 会重新启动它",
  ],
  ["DSH has no model %q. Choose one of: %s.", "DSH 没有模型 $1。请从以下选择：$2。"],
  [
    "Choosing %s on a DSH host that Baton did not start would replace your default model, %s. Change the default in DSH, or remove the agent's url so that Baton starts a host of its own.",
    "此 DSH 宿主不是 Baton 启动的，选择 $1 会替换你的默认模型 $2。请在 DSH 中更改默认模型，或删除智能体的地址，让 Baton 自行启动宿主。",
  ],
  ["%v. Set that provider up in DSH, or choose another model.", "@1。请在 DSH 中配置该提供方，或换一个模型。"],
  ["The agent was refused permission: %s", "智能体的权限请求被拒绝：$1"],
  [
    "a request for permission was allowed in DSH and not in Baton, so Baton halted the agent. Check what it changed before you try again",
    "有权限请求在 DSH 中而非 Baton 中获准，Baton 已中止智能体。重试前请检查它的改动",
  ],
  [
    "DSH cannot limit the agent to %s access (%s). Restore that permission preset in DSH's configuration.",
    "DSH 无法把智能体的权限限制为 $1（@2）。请在 DSH 的配置中恢复该权限预设。",
  ],
  ["copy DSH's settings: %w", "无法复制 DSH 的设置：$1"],
  [
    "%s did not print its configuration as DeepSeek Harness does (%v). Check that `dsh web` works in a terminal.",
    "$1 没有像 DeepSeek Harness 那样输出配置（@2）。请确认 `dsh web` 能在终端中运行。",
  ],
];
