package service

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/agent/dsh"
	"baton/backend/compat/dshworkflow"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

// offerKind marks, among what has been imported, a directory that is no longer offered.
const offerKind = "offer"

// ImportRequest names a data directory of dsh-workflow's, or one definition.
type ImportRequest struct {
	Path    string           `json:"path"`
	Answers []ImportQuestion `json:"answers"` // kept for every later import too
}

// ImportQuestion is another system's folder, or a retired model.
type ImportQuestion struct {
	Kind   string `json:"kind"` // folder or model
	Value  string `json:"value"`
	Answer string `json:"answer"` // empty for no folder, or the agent's own model
	Uses   int    `json:"uses"`   // how many workflows, templates and presets name it
}

// ImportCounts counts files by what they hold.
type ImportCounts struct {
	Workflows  int `json:"workflows"`
	Versions   int `json:"versions"`
	Templates  int `json:"templates"`
	Presets    int `json:"presets"`
	Executions int `json:"executions"`
}

// ImportSurvey is what an import would read, and what it would like to know first.
type ImportSurvey struct {
	Path      string           `json:"path"`
	Found     ImportCounts     `json:"found"`
	Questions []ImportQuestion `json:"questions"`
}

// ImportReport is what came of an import.
type ImportReport struct {
	Path      string           `json:"path"`
	Workflow  *WorkflowSummary `json:"workflow,omitempty"` // if the path is one definition
	Added     ImportCounts     `json:"added"`
	Unchanged ImportCounts     `json:"unchanged"` // imported before
	Failed    []ImportRemark   `json:"failed"`
	Notes     []ImportRemark   `json:"notes"`     // on what was imported, but not exactly
	Questions []ImportQuestion `json:"questions"` // that nobody has answered
}

// ImportRemark is something that could not be carried over.
type ImportRemark struct {
	File    string `json:"file"`
	Node    string `json:"node"`
	Message string `json:"message"`
}

// ImportProgress counts files.
type ImportProgress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// importer is one import, or one survey.
type importer struct {
	*Service
	dir      *dshworkflow.Directory
	single   bool // the path is one definition, which stands in dir by itself
	choices  dshworkflow.Choices
	asked    map[dshworkflow.Question]int
	report   ImportReport
	done     int
	keptDays int // retention's limit, or 0
	progress func(ImportProgress)
}

// newImporter returns nil for a path that is not dsh-workflow's.
func (s *Service) newImporter(ctx context.Context, path string) (*importer, error) {
	im := &importer{Service: s, asked: map[dshworkflow.Question]int{}}
	im.report = ImportReport{Path: canonical(path), Failed: []ImportRemark{}, Notes: []ImportRemark{}}
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		if im.dir, err = dshworkflow.OpenDirectory(im.report.Path); errors.Is(err, dshworkflow.ErrNoDirectory) {
			return nil, nil //nolint:nilnil // see above
		} else if err != nil {
			return nil, refusal(err)
		}
		im.report.Path = im.dir.Path
	case err == nil && info.Mode().IsRegular() && isDshFile(path):
		files := map[string][]string{dshworkflow.Workflows: {filepath.Base(im.report.Path)}}
		im.dir, im.single = &dshworkflow.Directory{Path: filepath.Dir(im.report.Path), Files: files}, true
	default:
		return nil, nil //nolint:nilnil // see above
	}
	var err error
	im.choices, err = s.dshChoices(ctx)
	return im, err
}

// SurveyImport looks at a data directory or a definition, and changes nothing. It returns nil for a
// path that is neither.
func (s *Service) SurveyImport(ctx context.Context, path string) (*ImportSurvey, error) {
	im, err := s.newImporter(ctx, path)
	if im == nil || err != nil {
		return nil, err
	}
	files := im.dir.Files
	for _, file := range files[dshworkflow.Workflows] {
		if text, err := im.dir.Read(file); err == nil {
			if t, err := translate(text, im.choices); err == nil {
				im.ask(t.Translation)
			}
		}
	}
	for _, shelf := range im.shelves() {
		for _, file := range files[shelf.folder] {
			_, translation, _ := shelf.translate(file) // the import reports what cannot be read
			im.ask(translation)
		}
	}
	return &ImportSurvey{Path: im.report.Path, Questions: im.questions(), Found: ImportCounts{
		len(files[dshworkflow.Workflows]), len(files[dshworkflow.Versions]), len(files[dshworkflow.Templates]), len(files[dshworkflow.Presets]), len(files[dshworkflow.Executions]),
	}}, nil
}

// ImportDsh imports a data directory or a definition. It only reads them, adds nothing twice, and
// goes on past a file that is at fault. What it has done stays if it is interrupted. progress may be nil.
func (s *Service) ImportDsh(ctx context.Context, request ImportRequest, progress func(ImportProgress)) (ImportReport, error) {
	im, err := s.newImporter(ctx, request.Path)
	if err != nil {
		return ImportReport{}, err
	}
	if im == nil {
		return ImportReport{}, refuse("%s is neither a data directory of dsh-workflow nor a workflow that it saved.", request.Path)
	}
	if im.single {
		if _, err := s.openRunnable(ctx, request.Path, 0); err != nil {
			return ImportReport{}, err
		}
	}
	im.progress = progress
	for _, folder := range slices.Sorted(maps.Keys(im.dir.Unreadable)) {
		im.fail(folder, im.dir.Unreadable[folder])
	}
	for _, step := range []func(context.Context) error{
		func(ctx context.Context) error { return im.learn(ctx, request.Answers) }, im.workflows, im.library, im.executions,
	} {
		if err := step(ctx); err != nil {
			return im.report, err
		}
	}
	if im.report.Questions = im.questions(); im.single && im.report.Workflow == nil {
		return im.report, refuse("%s", im.report.Failed[0].Message)
	}
	return im.report, s.DeclineImport(ctx, im.report.Path) // which also syncs all before it
}

// learn keeps a person's answers.
func (im *importer) learn(ctx context.Context, answers []ImportQuestion) error {
	learnt := dshworkflow.Choices{}
	for _, given := range answers {
		question, answer := dshworkflow.About(given.Kind, given.Value), strings.TrimSpace(given.Answer)
		if question.Value == "" || given.Kind != dshworkflow.AboutFolder && given.Kind != dshworkflow.AboutModel {
			return refuse("An answer needs the folder or the model that it is about.")
		}
		if given.Kind == dshworkflow.AboutFolder && answer != "" {
			var err error
			if answer, err = workspace.Resolve(answer); err != nil {
				return refusal(err)
			}
		}
		learnt[question] = answer
	}
	maps.Copy(im.choices, learnt)
	return im.store.WriteRepeatable(ctx, func(q *db.Queries) (err error) {
		for question, answer := range learnt {
			err = errors.Join(err, q.PutDshAnswer(ctx, db.PutDshAnswerParams{Kind: question.Kind, Value: question.Value, Answer: answer}))
		}
		return err
	})
}

func (im *importer) ask(t dshworkflow.Translation) {
	for _, question := range t.Questions {
		im.asked[question]++
	}
}

// questions has the folders first, each before those inside it.
func (im *importer) questions() []ImportQuestion {
	asked := slices.SortedFunc(maps.Keys(im.asked), func(a, b dshworkflow.Question) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Value, b.Value))
	})
	return listOf(asked, func(q dshworkflow.Question) ImportQuestion {
		return ImportQuestion{Kind: q.Kind, Value: q.Value, Uses: im.asked[q]}
	})
}

// each imports files one by one. A refusal is the file's fault, and is reported; any other error ends the import.
func (im *importer) each(ctx context.Context, files []string, one func(file string) error) error {
	for _, file := range files {
		err := ctx.Err()
		if err == nil {
			err = one(file)
		}
		if _, refused := errors.AsType[*InputError](err); refused {
			im.fail(file, err)
		} else if err != nil {
			return err
		}
		if im.done++; im.progress != nil {
			im.progress(ImportProgress{im.done, im.dir.Count()})
		}
	}
	return nil
}

func (im *importer) fail(file string, err error) {
	remark := ImportRemark{File: file, Message: messageOf(err)}
	if invalid, ok := errors.AsType[*InputError](err); ok && len(invalid.Problems) > 0 {
		remark.Message = strings.Join(listOf(invalid.Problems, func(p workflow.Problem) string { return p.Message }), "\n")
	}
	im.report.Failed = append(im.report.Failed, remark)
}

// tally counts a file, and reports its notes if it was added.
func (im *importer) tally(file string, added bool, counter func(*ImportCounts) *int, notes []dshworkflow.Note) {
	if !added {
		*counter(&im.report.Unchanged)++
		return
	}
	*counter(&im.report.Added)++
	for _, note := range notes {
		if !note.Asks() {
			im.report.Notes = append(im.report.Notes, ImportRemark{file, note.Node, note.Message})
		}
	}
}

// imported returns the digest of what something became when it was last imported, or nil if it never was.
func imported(ctx context.Context, q *db.Queries, kind, id string) ([]byte, error) {
	digest, err := q.DshImport(ctx, db.DshImportParams{Kind: kind, ID: id})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return digest, err
}

func noteImported(ctx context.Context, q *db.Queries, kind, id string, became []byte) error {
	return q.PutDshImport(ctx, db.PutDshImportParams{Kind: kind, ID: id, Digest: digestOf(became)})
}

// ImportOffer returns dsh-workflow's own data directory, or "" if there is none or it has been imported or declined.
func (s *Service) ImportOffer(ctx context.Context) (string, error) {
	path := canonical(filepath.Join(dsh.Home(s.env()), dshworkflow.DirectoryName))
	if settled, err := imported(ctx, s.store.Queries(), offerKind, path); settled != nil || err != nil {
		return "", err
	}
	if _, err := dshworkflow.OpenDirectory(path); errors.Is(err, dshworkflow.ErrNoDirectory) {
		return "", nil
	}
	return path, nil
}

// DeclineImport ends the offer of a directory.
func (s *Service) DeclineImport(ctx context.Context, path string) error {
	return s.store.Write(ctx, func(q *db.Queries) error { return noteImported(ctx, q, offerKind, path, nil) })
}
