package merge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"baton/backend/workspace/git"
)

const (
	// sniffed is how far into a file git looks for the NUL that makes it binary.
	sniffed = 8000
	// mostHunks is the highest exit status with which git merge-file counts conflicts.
	mostHunks = 127
)

// mergeFile combines two different versions of a file.
func (r Repo) mergeFile(ctx context.Context, path string, ours Entry, their Change, options Options) (Entry, *Clash, error) {
	base, theirs := their.Before, their.After
	whole := &Clash{Change: their, Shown: theirs, Ours: ours, Theirs: theirs}
	if !ours.IsFile() || !theirs.IsFile() || base.Exists() && !base.IsFile() {
		return theirs, whole, nil
	}
	mode, modeAgreed := choose(base.Mode, ours.Mode, theirs.Mode)
	if object, agreed := choose(base.Object, ours.Object, theirs.Object); agreed && modeAgreed {
		return Entry{mode, object}, nil, nil
	} else if !modeAgreed {
		return theirs, whole, nil
	}
	var texts [3][]byte
	for i, entry := range []Entry{ours, base, theirs} {
		text, err := r.Read(ctx, entry)
		if err != nil || bytes.IndexByte(text[:min(len(text), sniffed)], 0) >= 0 {
			return theirs, whole, err
		}
		texts[i] = text
	}

	width := widthFor(texts[:]...)
	flag := fmt.Sprint("--marker-size=", width)
	if options.Unites != nil && options.Unites(path) {
		flag = "--union"
	}
	text, clean, err := r.mergeText(ctx, texts, flag)
	if err != nil {
		return Entry{}, nil, err
	}
	if !clean && options.Neighbours && base.Exists() {
		if closer, ok := mergeNeighbours(string(texts[1]), string(texts[0]), string(texts[2])); ok {
			text, clean = []byte(closer), true
		}
	}
	merged, err := r.Store(ctx, mode, text)
	if clean || err != nil {
		return merged, nil, err
	}
	clash := &Clash{Change: their, Shown: merged, Width: width}
	for flag, side := range map[string]*Entry{"--ours": &clash.Ours, "--theirs": &clash.Theirs} {
		if text, _, err = r.mergeText(ctx, texts, flag); err == nil {
			*side, err = r.Store(ctx, mode, text)
		}
		if err != nil {
			return Entry{}, nil, err
		}
	}
	return merged, clash, nil
}

// choose is the three-way merge of a single value.
func choose(base, ours, theirs string) (string, bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

// mergeText takes our text, the base and theirs.
func (r Repo) mergeText(ctx context.Context, texts [3][]byte, flag string) (merged []byte, clean bool, err error) {
	err = withScratch(func(dir string) error {
		args := []string{"-p", "-q", flag, "-L", oursLabel, "-L", "before", "-L", theirsLabel}
		for i, text := range texts {
			args = append(args, filepath.Join(dir, fmt.Sprint(i)))
			if err := os.WriteFile(args[len(args)-1], text, 0o600); err != nil {
				return err
			}
		}
		r.Git.Config = append(slices.Clone(r.Git.Config), "merge.conflictStyle=merge")
		merged, err = r.Git.Output(ctx, "merge-file", args...)
		return err
	})
	if failure, ok := errors.AsType[*git.Error](err); ok && failure.Code > 0 && failure.Code <= mostHunks {
		return merged, false, nil
	}
	return merged, true, err
}
