package service

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"baton/backend/artifact"
	"baton/backend/store/db"
	"baton/backend/workspace"
)

const recentProjects = 20

// Project is a folder that agents work in.
type Project struct {
	Dir  string `json:"dir"`
	Name string `json:"name"`
}

// Projects lists the folders that were opened last and still exist, the latest first.
func (s *Service) Projects(ctx context.Context) ([]Project, error) {
	dirs, err := s.store.Queries().Projects(ctx, recentProjects)
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		_, err := workspace.Resolve(dir)
		return err != nil
	})
	return listOf(dirs, projectView), err
}

func projectView(dir string) Project { return Project{Dir: dir, Name: filepath.Base(dir)} }

// OpenProject makes an existing folder the latest project, and adopts its tasks.
func (s *Service) OpenProject(ctx context.Context, dir string) (Project, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return Project{}, refusal(err)
	}
	_ = s.scanTasks(ctx, dir) // the board meets the same error, and reports it
	return projectView(dir), s.store.Write(ctx, func(q *db.Queries) error {
		return q.PutProject(ctx, db.PutProjectParams{Dir: dir, OpenedAt: time.Now().UnixMicro()})
	})
}

// ProjectWorkflows lists the workflow files at the top of a project and in its .baton/workflows.
func (s *Service) ProjectWorkflows(ctx context.Context, dir string) ([]WorkflowFile, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return nil, refusal(err)
	}
	files := []WorkflowFile{}
	for _, folder := range []string{filepath.Join(dir, ".baton", "workflows"), dir} {
		entries, _ := os.ReadDir(folder) // most projects have no .baton
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) {
				continue
			}
			if source, err := s.source(path); err != nil || folder == dir && !claimsToBeWorkflow(source.Text) {
				continue
			}
			if view, err := s.Workflow(ctx, path, 0); err == nil {
				files = append(files, WorkflowFile{Path: path, Name: view.Name, Problems: len(view.Problems)})
			}
		}
	}
	return files, nil
}

var formatKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|[{,])\s*["']?baton["']?\s*:\s*\d+\s*($|[,}#])`)
})

// claimsToBeWorkflow tells a workflow, even a broken one, from a project's other YAML and JSON files.
func claimsToBeWorkflow(data []byte) bool {
	text, _ := artifact.Decode(data)
	return formatKey().MatchString(text)
}

// Permissions lists what a person has allowed for a whole project.
func (s *Service) Permissions(ctx context.Context, dir string) ([]string, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return nil, refusal(err)
	}
	permissions, err := s.store.Queries().Permissions(ctx, dir)
	return orEmpty(permissions), err
}

// ForgetPermission makes agents ask for a permission again.
func (s *Service) ForgetPermission(ctx context.Context, dir, permission string) error {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return refusal(err)
	}
	return s.store.Write(ctx, func(q *db.Queries) error {
		removed, err := q.ForgetPermission(ctx, db.ForgetPermissionParams{Dir: dir, Permission: permission})
		if err == nil && removed == 0 {
			return refuse("%q is not allowed for %s, so there is nothing to forget.", permission, dir)
		}
		return err
	})
}
