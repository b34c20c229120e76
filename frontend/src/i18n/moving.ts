export const movingEn = {
  moving: {
    title: "Import from dsh-workflow",
    offer: "Bring your work over from dsh-workflow",
    offerHint:
      "Its workflows, templates, presets and past executions can be copied into Baton. Nothing there is changed.",
    begin: "Import…",
    decline: "No thanks",
    fromFolder: "Import a dsh-workflow data directory",
    nothingThere: "dsh-workflow has saved nothing in that folder.",
    kind: {
      workflows: "Workflows",
      versions: "Versions",
      templates: "Templates",
      presets: "Presets",
      executions: "Executions",
    },
    ask: {
      folder: "Where is {{value}} on this machine?",
      model: "Which model is to replace {{value}}?",
    },
    askHint: {
      folder: "It is another system's folder. Leave this empty to choose one at each run.",
      model: "It is retired. Leave this empty to use the agent's own model.",
    },
    submit: "Import",
    progress: "Read {{done}} of {{total}} files",
    added: "Imported",
    unchanged: "{{count}} imported before",
    failed: "Not imported",
    notes: "Imported with a difference",
    more: "And {{count}} more, which the copied report has too.",
    open: "Open the workflow",
  },
};

export const movingZh: typeof movingEn = {
  moving: {
    title: "从 dsh-workflow 导入",
    offer: "把 dsh-workflow 中的内容迁移过来",
    offerHint: "可将其工作流、模板、预设和历史执行复制到 Baton，原有数据不会被改动。",
    begin: "导入…",
    decline: "不用了",
    fromFolder: "导入 dsh-workflow 数据目录",
    nothingThere: "该文件夹中没有 dsh-workflow 保存的内容。",
    kind: {
      workflows: "工作流",
      versions: "历史版本",
      templates: "模板",
      presets: "预设",
      executions: "执行",
    },
    ask: {
      folder: "{{value}} 在本机的什么位置？",
      model: "用哪个模型代替 {{value}}？",
    },
    askHint: {
      folder: "这是其他系统上的文件夹。留空则在每次运行时选择。",
      model: "该模型已停用。留空则使用智能体自己的模型。",
    },
    submit: "导入",
    progress: "已读取 {{done}} 个文件，共 {{total}} 个",
    added: "已导入",
    unchanged: "{{count}} 个此前已导入",
    failed: "未导入",
    notes: "已导入，但有差异",
    more: "另有 {{count}} 条，复制的报告中包含全部内容。",
    open: "打开工作流",
  },
};
