package rest

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"baton/backend/artifact"
	"baton/backend/service"
	"baton/backend/workflow"
)

type Restoration struct {
	NodeID        string `json:"nodeId"`
	TargetVersion int    `json:"targetVersion"`
}

type AddedVersion struct {
	Done
	NewVersion  int    `json:"newVersion"`
	ArtifactID  string `json:"artifactId"`
	ExecutionID string `json:"executionId" jsonschema:"The execution that has it: a paused rework, if this one had ended."`
}

func (s *server) restore(r *http.Request, in Restoration) (AddedVersion, error) {
	if in.NodeID == "" || in.TargetVersion < 1 {
		return AddedVersion{}, invalid("Give a nodeId, and a targetVersion of 1 or more.")
	}
	e, err := s.run(r)
	if err != nil {
		return AddedVersion{}, err
	}
	ref := service.ArtifactRef{Node: e.names.Path(in.NodeID), Name: workflow.OutputName}
	latest, err := s.svc.Artifact(r.Context(), e.ID, ref)
	if err != nil {
		return AddedVersion{}, err
	}
	ref.Version = in.TargetVersion
	holder, err := s.svc.RestorePaused(r.Context(), e.ID, ref)
	if err != nil {
		return AddedVersion{}, err
	}
	ref.Version = latest.Version + 1
	if _, err := s.svc.Artifact(r.Context(), holder, ref); refused(err) && holder == e.ID {
		return AddedVersion{}, invalid("The files under review had changed, so a new task has taken its place and nothing was restored. Try again.")
	}
	return AddedVersion{Done{true}, ref.Version, e.artifactID(ref), holder}, s.noteSuccessors(r.Context(), e)
}

// noteSuccessors is called after a script has changed what the reviews that waited in before showed.
func (s *server) noteSuccessors(ctx context.Context, before *run) error {
	now, err := s.svc.Timeline(ctx, before.ID)
	for _, review := range now.Waiting {
		if slices.ContainsFunc(before.Waiting, func(waited service.Review) bool { return waited.ID == review.Outdates }) {
			s.successors.Store(review.Outdates, review.ID)
		}
	}
	return err
}

type Versions struct {
	NodeID      string `json:"nodeId"`
	FromVersion int    `json:"fromVersion"`
	ToVersion   int    `json:"toVersion"`
}

type Side struct {
	Version   int    `json:"version"`
	CreatedBy string `json:"createdBy"`
}

type Diff struct {
	From Side `json:"from"`
	To   Side `json:"to"`
	Lines
}

// version reads an artifact of the execution in the request's path. A number of 0 is the latest.
func (s *server) version(r *http.Request, node, name string, number int) (service.Artifact, error) {
	if node == "" || number < 0 {
		return service.Artifact{}, invalid("Give a nodeId, and versions of 1 or more.")
	}
	names, _, err := s.svc.ScriptNames(r.Context(), r.PathValue("id"))
	if err != nil {
		return service.Artifact{}, missing(err)
	}
	found, err := s.svc.Artifact(r.Context(), r.PathValue("id"), service.ArtifactRef{Node: names.Path(node), Name: name, Version: number})
	return found, missing(err)
}

func (s *server) diff(r *http.Request, in Versions) (Diff, error) {
	if in.FromVersion < 1 || in.ToVersion < 1 {
		return Diff{}, invalid("Give a fromVersion and a toVersion of 1 or more.")
	}
	from, err := s.version(r, in.NodeID, workflow.OutputName, in.FromVersion)
	if err != nil {
		return Diff{}, err
	}
	to, err := s.version(r, in.NodeID, workflow.OutputName, in.ToVersion)
	if err != nil {
		return Diff{}, err
	}
	return Diff{Side{from.Version, creator(from)}, Side{to.Version, creator(to)}, compare(from.Text, to.Text)}, nil
}

type CodeVersions struct {
	NodeID      string `json:"nodeId"`
	FromVersion int    `json:"fromVersion,omitempty" jsonschema:"By default the one before. Version 0 is the files as the node found them."`
	ToVersion   int    `json:"toVersion,omitempty" jsonschema:"By default the latest."`
}

type CodeDiff struct {
	From  Side       `json:"from"`
	To    Side       `json:"to"`
	Files []FileDiff `json:"files"`
}

type FileDiff struct {
	Path    string `json:"path"`
	Status  string `json:"status" jsonschema:"One of added, removed, modified, unchanged."`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Result  *Lines `json:"result,omitempty" jsonschema:"Absent for a file that is unchanged, not text or too large."`
}

func (s *server) codeDiff(r *http.Request, in CodeVersions) (CodeDiff, error) {
	to, err := s.version(r, in.NodeID, workflow.FilesName, in.ToVersion)
	from := service.Artifact{Author: "person"}
	if number := cmp.Or(in.FromVersion, to.Version-1); err == nil && number != 0 {
		from, err = s.version(r, in.NodeID, workflow.FilesName, number)
	}
	if err != nil {
		return CodeDiff{}, err
	}
	changes, err := s.svc.ListChanges(r.Context(), r.PathValue("id"), to.ArtifactRef, from.Version)
	if err != nil {
		return CodeDiff{}, err
	}
	diff := CodeDiff{Side{from.Version, creator(from)}, Side{to.Version, creator(to)}, []FileDiff{}}
	changed, left := map[string]bool{}, int64(artifact.MaxDiffBytes)
	for _, file := range changes.Files {
		compared := FileDiff{Path: file.Path, Status: file.Change}
		if changed[file.Path] = true; file.Size+file.WasSize <= left {
			left -= file.Size + file.WasSize
			before, after, err := s.svc.FileTexts(r.Context(), file)
			if err == nil {
				lines := compare(before, after)
				compared.Added, compared.Removed, compared.Result = lines.Added, lines.Removed, &lines
			} else if !refused(err) {
				return CodeDiff{}, err
			}
		}
		diff.Files = append(diff.Files, compared)
	}
	for _, file := range to.Files {
		if !changed[file.Path] {
			diff.Files = append(diff.Files, FileDiff{Path: file.Path, Status: "unchanged"})
		}
	}
	slices.SortFunc(diff.Files, func(a, b FileDiff) int { return strings.Compare(a.Path, b.Path) })
	return diff, nil
}

type FileRequest struct {
	NodeID  string `json:"nodeId"`
	Path    string `json:"path"`
	Version int    `json:"version,omitempty"`
}

type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Version int    `json:"version"`
}

func (s *server) codeFile(r *http.Request, in FileRequest) (File, error) {
	if in.Path == "" {
		return File{}, invalid("Give the path of a file, as codeArtifacts lists it.")
	}
	files, err := s.version(r, in.NodeID, workflow.FilesName, in.Version)
	if err != nil {
		return File{}, err
	}
	at := slices.IndexFunc(files.Files, func(file workflow.File) bool { return file.Path == in.Path && file.Change != workflow.Removed })
	if at < 0 {
		return File{}, refuse(http.StatusNotFound, "Version %d of the files of %s has no %s. codeArtifacts lists what it has.", files.Version, in.NodeID, in.Path)
	}
	file := files.Files[at]
	file.Change, file.Was = workflow.Added, ""
	_, content, err := s.svc.FileTexts(r.Context(), file)
	return File{in.Path, content, files.Version}, err
}

type CodeEdit struct {
	NodeID string `json:"nodeId"`
	Files  []struct {
		Path    string `json:"path"`
		Content string `json:"content" jsonschema:"Empty keeps the file as it is."`
	} `json:"files"`
}

type EditedCode struct {
	AddedVersion
	TaskID string `json:"taskId" jsonschema:"The review task that has taken the place of the one that showed the old files."`
}

func (s *server) codeEdit(r *http.Request, in CodeEdit) (EditedCode, error) {
	e, err := s.run(r)
	if err != nil {
		return EditedCode{}, err
	}
	contents := map[string]string{}
	for _, file := range in.Files {
		if file.Content != "" {
			contents[file.Path] = file.Content
		}
	}
	if in.NodeID == "" || len(contents) == 0 {
		return EditedCode{}, invalid("Give a nodeId, and files with at least one path and its new content.")
	}
	ref, review, err := s.svc.EditFiles(r.Context(), e.ID, e.names.Path(in.NodeID), contents)
	if err == nil {
		err = s.noteSuccessors(r.Context(), e)
	}
	return EditedCode{AddedVersion{Done{true}, ref.Version, e.artifactID(ref), e.ID}, review}, err
}
