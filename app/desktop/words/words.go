// Package words holds what the window says outside its page: in menus, the tray, notifications
// and dialogs. English texts are the keys.
package words

import (
	"fmt"
	"strings"

	"github.com/jeandeaual/go-locale"
)

// Language is one that Baton speaks, by the page's code for it.
type Language string

const (
	English Language = "en"
	Chinese Language = "zh-CN"
)

// Choose returns the preferred language, or the system's if none is preferred.
func Choose(preferred string) Language {
	if preferred == "" {
		preferred, _ = locale.GetLanguage() // English serves a system that does not say
	}
	if strings.HasPrefix(preferred, "zh") {
		return Chinese
	}
	return English
}

// Say translates a text, and fills it in as fmt.Sprintf does.
func (l Language) Say(text string, values ...any) string {
	if translated, ok := chinese[text]; ok && l == Chinese {
		text = translated
	}
	return fmt.Sprintf(text, values...)
}

var chinese = map[string]string{
	"File":                   "文件",
	"New Workflow":           "新建工作流",
	"Open Workflow…":         "打开工作流…",
	"Import Workflow…":       "导入工作流…",
	"Choose Project Folder…": "选择项目文件夹…",
	"Settings":               "设置",
	"Close Window":           "关闭窗口",
	"Quit":                   "退出",
	"Go":                     "前往",
	"Command Palette…":       "命令面板…",
	"Workbench":              "工作台",
	"Reviews":                "审核",
	"Executions":             "执行记录",
	"Back":                   "后退",
	"Forward":                "前进",

	"Open Baton":          "打开 Baton",
	"Nothing needs you":   "没有需要你处理的事项",
	"Waiting for you: %d": "待你处理：%d",
	"%d more…":            "还有 %d 项…",

	"Quit Baton?": "退出 Baton？",
	"Cancel":      "取消",
	"Work is still running. Quitting halts it, and you can resume it later. Quit now?": "仍有工作在运行。退出会中止这些工作，之后可以继续。现在退出吗？",
	"Baton is still working":                 "Baton 仍在工作",
	"Open it or quit it from its tray icon.": "可通过托盘图标打开或退出。",

	"Baton cannot open":     "Baton 无法打开",
	"Restore the database?": "恢复数据库？",
	"Restore":               "恢复",
	"There is no backup. Start with an empty database?":                            "没有备份。要从空数据库开始吗？",
	"Go back to the backup of %s? What Baton recorded after that will be missing.": "要恢复到 %s 的备份吗？此后记录的内容将会缺失。",
	"The damaged file is kept, and your projects are not touched.":                 "损坏的文件会保留，你的项目不受影响。",

	"A review is waiting":         "有一项审核等待处理",
	"A task is waiting":           "有一项任务等待处理",
	"A route must be chosen":      "需要选择下一步的去向",
	"A command needs approval":    "有命令需要批准",
	"The work has no way on":      "工作无法继续前进",
	"Changes are in conflict":     "改动发生冲突",
	"An agent has a question":     "智能体有一个问题",
	"A permission is needed":      "需要你授予权限",
	"An agent needs help":         "智能体需要帮助",
	"A guard has halted an agent": "防护已中止一个智能体",
	"A token budget is used up":   "Token 预算已用完",
	"A check has failed":          "检查未通过",
	"A delivery waits to start":   "有一项交付等待开始",
	"A delivery is ready to land": "有一项交付等待合入",
	"Start %s":                    "开始 %s",
	"Land %s":                     "合入 %s",
	"An execution has completed":  "执行已完成",
	"An execution has failed":     "执行失败",
	"An execution was stopped":    "执行已停止",
}
