package service

import (
	"context"
	"slices"

	"baton/backend/paths"
	"baton/backend/process"
)

// Diagnosis is what is installed and what is missing.
type Diagnosis struct {
	OK       bool       `json:"ok"` // nothing that a real execution needs is missing
	Findings []Finding  `json:"findings"`
	Dirs     paths.Dirs `json:"dirs"`
}

// Finding is the state of one thing that Baton uses.
type Finding struct {
	Name   string `json:"name"`
	Status string `json:"status"` // ok, warning or missing
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
}

const (
	findingOK      = "ok"
	findingWarning = "warning"
	findingMissing = "missing"
)

// Doctor says what is installed, what is missing and how to mend it.
func (s *Service) Doctor(ctx context.Context) (Diagnosis, error) {
	var findings []Finding
	agents, err := s.Agents(ctx)
	if err != nil {
		findings = append(findings, Finding{"settings", findingMissing, err.Error(), "Mend config.yaml in " + s.options.Dirs.Config + "."})
	}
	for _, a := range agents {
		finding := Finding{"agent " + a.Name, findingOK, a.Detail, a.Remedy}
		switch {
		case !a.Available && a.Default:
			finding.Status = findingMissing
		case !a.Available || a.Remedy != "":
			finding.Status = findingWarning
		}
		findings = append(findings, finding)
	}
	if path, err := process.LookPath(s.env(), "git"); err == nil {
		findings = append(findings, Finding{"git", findingOK, path, ""})
	} else {
		findings = append(findings, Finding{"git", findingWarning, err.Error(), "Without it, changed files are listed but cannot be restored, and no node works in a copy. Install git."})
	}
	if err := process.Shell(s.env(), "").Err; err != nil {
		findings = append(findings, Finding{"shell", findingWarning, err.Error(), "Without it, no check can run."})
	}
	findings = append(findings, s.examineDatabase(ctx))
	ok := !slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == findingMissing })
	return Diagnosis{OK: ok, Findings: findings, Dirs: s.options.Dirs}, nil
}
