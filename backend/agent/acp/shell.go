package acp

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"baton/backend/workspace"
)

var (
	changeEveryOperand = []string{"chmod", "chown", "mkdir", "mv", "rm", "rmdir", "tee", "touch", "truncate", "unlink"}
	changeLastOperand  = []string{"cp", "install", "ln", "rsync"}
	runTheirOperands   = []string{"command", "env", "exec", "nice", "nohup", "timeout", "xargs"}
	shells             = []string{"bash", "dash", "sh", "zsh"}
	privileged         = []string{"doas", "su", "sudo"}

	writingRedirects = []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrInOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.DplOut}
	notFiles         = []string{"/dev/null", "/dev/stdout", "/dev/stderr"}
)

// unknown stands for a word that only running the command would give. Like any path that starts
// with a tilde, it counts as outside.
const unknown = "~?"

// staysInside reports whether a shell command, started in dir, shows no sign of writing outside
// root. An ACP agent has no sandbox, so this catches accidents; it cannot see what a program does.
func staysInside(command, dir, root string) bool {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return false
	}
	s := shellWalk{root: root, dir: dir}
	return s.inside(".") && s.allowsAll(script.Stmts)
}

// shellWalk follows one shell, which now stands in dir.
type shellWalk struct{ root, dir string }

func (s *shellWalk) allowsAll(statements []*syntax.Stmt) bool {
	ok := true
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Subshell:
				child := *s
				ok = ok && child.allowsAll(node.Stmts)
				return false
			case *syntax.Redirect:
				ok = ok && (!slices.Contains(writingRedirects, node.Op) || s.inside(literal(node.Word.Parts)))
			case *syntax.CallExpr:
				words := make([]string, len(node.Args))
				for i, word := range node.Args {
					words[i] = literal(word.Parts)
				}
				ok = ok && s.allows(words)
			}
			return ok
		})
	}
	return ok
}

func (s *shellWalk) inside(file string) bool {
	_, inside := workspace.Locate(s.root, workspace.From(s.dir, file))
	return inside || slices.Contains(notFiles, file)
}

func (s *shellWalk) allInside(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return !s.inside(file) })
}

func (s *shellWalk) allows(words []string) bool {
	if len(words) == 0 {
		return true
	}
	program, arguments := path.Base(words[0]), words[1:]
	operands := slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return strings.HasPrefix(word, "-") })
	flag := func(prefix, letter string) bool {
		return slices.ContainsFunc(arguments, func(word string) bool { return strings.HasPrefix(word, prefix) && strings.Contains(word, letter) })
	}
	switch {
	case slices.Contains(privileged, program):
		return false
	case program == "cd" || program == "pushd":
		if len(operands) == 0 {
			return false
		}
		s.dir = workspace.From(s.dir, operands[0])
		return s.inside(".") // any program may write where it stands
	case len(operands) == 0:
		return true
	case slices.Contains(changeEveryOperand, program):
		return s.allInside(operands)
	case slices.Contains(changeLastOperand, program), program == "sed" && flag("-i", "i"):
		return s.inside(operands[len(operands)-1])
	case slices.Contains(shells, program) && flag("-", "c"):
		return staysInside(operands[0], s.dir, s.root)
	case slices.Contains(runTheirOperands, program):
		for i := range arguments { // any of them may be where the command starts
			if !slices.Contains(runTheirOperands, path.Base(arguments[i])) && !s.allows(arguments[i:]) {
				return false
			}
		}
	}
	return true
}

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		piece := unknown
		switch part := part.(type) {
		case *syntax.Lit:
			piece = part.Value
		case *syntax.SglQuoted:
			piece = part.Value
		case *syntax.DblQuoted:
			piece = literal(part.Parts)
		}
		text.WriteString(piece)
	}
	return text.String()
}

func quote(word string) string {
	if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return quoted
	}
	return unknown
}
