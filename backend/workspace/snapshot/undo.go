package snapshot

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace/git"
)

// Span is a stretch of time, given by the snapshots at its ends.
type Span struct {
	From ID `json:"from"`
	To   ID `json:"to"`
}

// The actions of a Step.
const (
	Restore = "restore"
	Delete  = "delete"
	Create  = "create"
)

// Plan is what it takes to undo some spans.
type Plan struct {
	Spans []Span `json:"spans"`
	Steps []Step `json:"steps"` // sorted by path, and never nil

	// Vanished lists ignored files and folders that went during the spans. A file that the plan
	// deletes may be one of them under a new name, so each deletion then counts as a conflict.
	Vanished []string `json:"vanished,omitempty"`
}

type Step struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	// Conflict says that someone else has edited the file, since the spans or between them, or has
	// put it in the way of another step.
	Conflict bool `json:"conflict"`
	// Unrestorable says that the step will be skipped: either the earlier content is not stored, or
	// what the step would destroy cannot be.
	Unrestorable bool `json:"unrestorable"`
}

// PlanUndo works out how to take each path that the spans changed back to what it was before the
// first of them that did. The spans are in order of time. It changes nothing in the folder.
func (p *Project) PlanUndo(ctx context.Context, owner string, spans []Span) (plan Plan, err error) {
	plan = Plan{Spans: spans, Steps: []Step{}}
	err = p.Git(ctx, func(git.Call) error {
		u, err := p.prepareUndo(ctx, owner, spans)
		plan.Vanished = u.vanished
		for _, move := range u.moves {
			plan.Steps = append(plan.Steps, move.Step)
		}
		return err
	})
	return plan, err
}

type ApplyOptions struct {
	// Owner keeps the snapshots of the returned Span.
	Owner string
	// Overwrite goes ahead despite conflicts.
	Overwrite bool
	// Around, unless nil, is given the Span before any file is written, and must call write.
	Around func(span Span, write func() error) error
}

// Apply carries out a plan's steps, other than unrestorable ones, and returns a Span whose undoing
// reverses it. It looks for conflicts afresh; unless told to overwrite, it then changes nothing and
// returns a *ConflictError. The caller must be the folder's only writer.
func (p *Project) Apply(ctx context.Context, plan Plan, options ApplyOptions) (span Span, err error) {
	planned := map[string]bool{}
	for _, step := range plan.Steps {
		planned[asInJSON(step.Path)] = !step.Unrestorable
	}
	err = p.Git(ctx, func(store git.Call) error {
		u, err := p.prepareUndo(ctx, options.Owner, plan.Spans)
		if err != nil {
			return err
		}
		moves := slices.DeleteFunc(u.moves, func(m move) bool { return m.Unrestorable || !planned[asInJSON(m.Path)] })
		var conflicts []string
		for _, move := range moves {
			if move.Conflict && !options.Overwrite {
				conflicts = append(conflicts, move.Path)
			}
		}
		if len(conflicts) > 0 {
			return &ConflictError{conflicts}
		}
		target, err := commit(ctx, store, u.now.Tree, u.unseen, func(e *edit) error {
			for _, move := range moves {
				e.remove(move.Path)
			}
			for _, move := range moves {
				if move.want != nil {
					e.set(move.Path, *move.want)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := p.store.own(options.Owner, target.ID); err != nil {
			return err
		}
		changes := make([]Change, len(moves))
		for i, move := range moves {
			changes[i] = Change{move.Path, u.files[move.Path], move.want}
		}
		span = Span{u.now.ID, target.ID}
		write := func() error { return p.write(ctx, changes) }
		if options.Around == nil {
			return write()
		}
		return options.Around(span, write)
	})
	return span, err
}

// asInJSON lets a plan that went through JSON still match a name that is not UTF-8.
func asInJSON(path string) string { return string([]rune(path)) }

// undo is a plan, with the state of the folder that it was made for.
type undo struct {
	now      saved
	unseen   unseenPaths
	files    map[string]*Entry
	moves    []move
	vanished []string
}

type move struct {
	Step
	want *Entry
}

// history is what the spans did to one path.
type history struct {
	first, last *Entry
	interrupted bool // someone else changed it between two spans
}

func (p *Project) prepareUndo(ctx context.Context, owner string, spans []Span) (u undo, err error) {
	histories, err := p.retrace(ctx, spans)
	if err != nil {
		return undo{}, err
	}
	paths := slices.Sorted(maps.Keys(histories))
	if u.now, u.unseen, err = p.take(ctx, TakeOptions{Owner: owner}, paths); err != nil {
		return undo{}, err
	}
	if u.files, err = listFiles(ctx, p.git, u.now.ID); err != nil {
		return undo{}, err
	}
	moves := map[string]move{}
	for path, h := range histories {
		if found := u.files[path]; !same(found, h.first) {
			moves[path] = move{want: h.first, Step: Step{
				Path:         path,
				Action:       action(found, h.first),
				Conflict:     h.interrupted || !same(found, h.last),
				Unrestorable: found.unstored() || h.first.unstored() || u.unseen.covers(path),
			}}
		}
	}
	if err := p.clearTheWay(u.files, moves); err != nil {
		return undo{}, err
	}
	if u.vanished, err = p.vanished(ctx, spans); err != nil {
		return undo{}, err
	}
	for _, move := range moves {
		move.Conflict = (move.Conflict || move.Action == Delete && len(u.vanished) > 0) && !move.Unrestorable
		u.moves = append(u.moves, move)
	}
	slices.SortFunc(u.moves, func(a, b move) int { return cmp.Compare(a.Path, b.Path) })
	return u, nil
}

func (p *Project) vanished(ctx context.Context, spans []Span) (gone []string, err error) {
	for _, span := range spans {
		headers, err := readHeaders(ctx, p.git, span.From, span.To)
		if err != nil {
			return nil, err
		}
		for _, path := range headers[0].unseen {
			if _, still := slices.BinarySearch(headers[1].unseen, path); !still {
				if _, err := os.Lstat(filepath.Join(p.dir, path)); err != nil {
					gone = append(gone, path)
				}
			}
		}
	}
	slices.Sort(gone)
	return slices.Compact(gone), nil
}

func (p *Project) retrace(ctx context.Context, spans []Span) (map[string]history, error) {
	histories := map[string]history{}
	for _, span := range spans {
		changes, err := p.compare(ctx, span.From, span.To)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			h, known := histories[change.Path]
			if !known {
				h.first = change.Before
			}
			h.interrupted = h.interrupted || known && !same(h.last, change.Before)
			h.last = change.After
			histories[change.Path] = h
		}
	}
	return histories, nil
}

func action(found, want *Entry) string {
	switch {
	case want == nil:
		return Delete
	case found == nil:
		return Create
	}
	return Restore
}

// clearTheWay adds the deletion of whatever stands where a file is to be created.
func (p *Project) clearTheWay(files map[string]*Entry, moves map[string]move) error {
	d, err := openDisk(p.dir)
	if err != nil {
		return err
	}
	defer d.Close()
	for _, path := range slices.Collect(maps.Keys(moves)) {
		creation := moves[path]
		if creation.Action != Create || creation.Unrestorable {
			continue
		}
		obstacles := d.obstacles(path)
		if slices.ContainsFunc(obstacles, func(name string) bool { return files[name] == nil || files[name].Omitted || moves[name].Unrestorable }) {
			creation.Unrestorable = true
			moves[path] = creation
			continue
		}
		for _, name := range obstacles {
			if moves[name].Action != Delete {
				moves[name] = move{Step: Step{Path: name, Action: Delete, Conflict: true}}
			}
		}
	}
	return nil
}

func listFiles(ctx context.Context, store git.Call, id ID) (map[string]*Entry, error) {
	output, err := store.Output(ctx, "ls-tree", "-r", "-z", id)
	if err != nil {
		return nil, err
	}
	files := map[string]*Entry{}
	for _, record := range git.Fields(output) {
		about, path, _ := strings.Cut(record, "\t")
		files[path] = parseEntry(about[:len(modeFile)], about[len(about)-idLength:])
	}
	return files, nil
}
