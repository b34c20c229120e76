package dshworkflow

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// The kinds of Question.
const (
	AboutFolder = "folder"
	AboutModel  = "model"
)

// Question is a value that means nothing on this machine: another system's path, or a retired model.
type Question struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// Choices answers questions. An empty answer is no folder, or the agent's own model. The answer for a
// folder also holds for the folders inside it.
type Choices map[Question]string

var (
	retiredModels = []string{"deepseek-chat", "deepseek-coder", "deepseek-reasoner"}
	windowsPath   = regexp.MustCompile(`^([A-Za-z]:([\\/]|$)|\\\\)`)
)

// About makes a question, spelt so that every way of writing the same value gives the same one.
func About(kind, value string) Question {
	value = strings.TrimSpace(value)
	if kind == AboutModel {
		return Question{kind, strings.ToLower(value)}
	}
	if windowsPath.MatchString(value) {
		value = strings.ToUpper(value[:1]) + strings.ReplaceAll(value[1:], "/", `\`)
	}
	return Question{kind, strings.TrimRight(value, `\/`)}
}

// Folder returns a path as it is on this machine, or "" and the question that would settle that.
func (c Choices) Folder(path string) (string, *Question) {
	path = strings.TrimSpace(path)
	asked := About(AboutFolder, path)
	for outer := asked.Value; outer != ""; outer = outer[:max(strings.LastIndexAny(outer, `\/`), 0)] {
		if answer, ok := c[Question{AboutFolder, outer}]; ok && answer != "" {
			return filepath.Join(answer, strings.ReplaceAll(asked.Value[len(outer):], `\`, "/")), nil
		} else if ok {
			return "", nil
		}
	}
	if runtime.GOOS == "windows" && strings.HasPrefix(path, "/") || runtime.GOOS != "windows" && windowsPath.MatchString(path) {
		return "", &asked
	}
	return path, nil
}

func (c Choices) model(name string) (string, *Question) {
	asked := About(AboutModel, name)
	if answer, ok := c[asked]; ok {
		return answer, nil
	}
	if slices.Contains(retiredModels, asked.Value) {
		return "", &asked
	}
	return strings.TrimSpace(name), nil
}
