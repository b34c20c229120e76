package snapshot

import (
	"context"
	"errors"
	"os"
	"time"

	"baton/backend/workspace/git"
)

const (
	// MaxFileSize is the size of the largest file that is stored. A larger one is Omitted.
	MaxFileSize = 100 << 20
	// MaxFiles and MaxBytes are what a project may hold before Survey finds it too large.
	MaxFiles = 500_000
	MaxBytes = 4 << 30

	walkTries     = 5
	progressEvery = 100 * time.Millisecond
)

// Survey is what a project's first snapshot would store. If TooLarge, counting has stopped early.
type Survey struct {
	Files    int   `json:"files"`
	Bytes    int64 `json:"bytes"`
	TooLarge bool  `json:"tooLarge"`
}

// Survey measures the project without reading a file. It is zero once the project has a snapshot.
func (p *Project) Survey(ctx context.Context) (survey Survey, err error) {
	if owners, err := os.Open(p.store.path("owners")); err == nil {
		some, _ := owners.Readdirnames(1)
		if _ = owners.Close(); len(some) > 0 {
			return Survey{}, nil
		}
	}
	err = p.walk(ctx, func(w *walk) error {
		w.enough = func() bool { return w.files > MaxFiles || w.bytes > MaxBytes }
		err := w.run(ctx)
		survey = Survey{Files: w.files, Bytes: w.bytes, TooLarge: w.enough()}
		return err
	})
	return survey, err
}

type TakeOptions struct {
	// Owner keeps the snapshot until it is forgotten.
	Owner string
	// Force lists files, folders and patterns such as dist/**/*.js to capture even if ignored.
	Force []string
	// Progress hears how many of the files to be read are done: first, last and ten times a second.
	Progress func(done, total int)
}

// Take records the folder as it is now. Other programs may be writing to it.
func (p *Project) Take(ctx context.Context, options TakeOptions) (ID, error) {
	taken, _, err := p.take(ctx, options, nil)
	return taken.ID, err
}

// take also captures the given paths, and returns what the snapshot has not seen.
func (p *Project) take(ctx context.Context, options TakeOptions, paths []string) (taken saved, unseen []string, err error) {
	p.tidyIfDue(ctx)
	err = p.walk(ctx, func(w *walk) error {
		w.wanted.addPaths(paths)
		w.wanted.addPatterns(options.Force)
		c := capture{walk: w, began: time.Now(), progress: options.Progress}
		if err := w.run(ctx); err != nil {
			return err
		}
		taken, err = c.record(ctx, options.Owner)
		unseen = w.unseen
		return err
	})
	if err != nil {
		p.tidyIfDue(context.WithoutCancel(ctx))
		return saved{}, nil, err
	}
	return taken, unseen, nil
}

func (p *Project) walk(ctx context.Context, use func(*walk) error) error {
	err := errMoved
	for tries := 0; tries < walkTries && errors.Is(err, errMoved); tries++ {
		err = p.Git(ctx, func(git.Call) error {
			w, err := p.newWalk(ctx)
			if err != nil {
				return err
			}
			defer w.close()
			return use(w)
		})
	}
	return err
}
