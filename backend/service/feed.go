package service

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"baton/backend/compat/dshevents"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/transcript"
)

const (
	// These bound a FeedPage, and so what a stalled reader keeps in memory.
	wakesPerPage   = 32
	beatsPerPage   = 1024 // of each execution
	storyRetention = 10 * time.Second
)

// Feed reads what executions have done and said, as dsh-workflow's events. It works from the logs and the
// transcripts alone, so it neither knows nor slows whichever process drives them. It is not safe for concurrent use.
type Feed struct {
	*Service
	stories map[int64]*story // by seq, so that a log is folded once however many follow it
}

// FeedEvent is an event, with the place from which to read on after it.
type FeedEvent struct {
	dshevents.Event
	ID string
}

// FeedPage is the events after some place. Next is that same place only if nothing has happened since.
type FeedPage struct {
	Events []FeedEvent
	Next   string
	More   bool // it was cut short
}

// story is an execution's log, retold as far as it has been read.
type story struct {
	*dshevents.Narrator
	execution string
	chronicle store.Chronicle
	entries   []toldEntry
	used      time.Time
}

type toldEntry struct {
	beats   []dshevents.Beat
	resting bool
}

// Feed returns a Feed of all the executions in the store.
func (s *Service) Feed() *Feed { return &Feed{s, map[int64]*story{}} }

// After returns the place after an event. An id from before the data was replaced counts from the present.
func (f *Feed) After(ctx context.Context, id string) (string, error) {
	c, err := parseCursor(id)
	if err != nil {
		return "", err
	}
	last, err := f.store.Queries().LastWake(ctx)
	c.wake = min(c.wake, last)
	return c.String(), err
}

// Head returns the place at which a new reader begins. For all executions that is the present. For one,
// it is where that last set off, so that a script which acts and then listens misses nothing.
func (f *Feed) Head(ctx context.Context, only string) (string, error) {
	c := &cursor{}
	if only != "" {
		wakes, err := f.wakes(ctx, only, 0)
		if len(wakes) > 0 {
			c.wake = wakes[len(wakes)-1].Serial - 1
		}
		return c.String(), err
	}
	var heads []int64
	err := f.store.Read(ctx, func(q *db.Queries) (err error) {
		if heads, err = q.BusyHeads(ctx); err == nil {
			c.wake, err = q.LastWake(ctx)
		}
		return err
	})
	for _, head := range heads {
		at := &stretch{seq: store.SeqOf(head), entry: int64(store.Number(head)) + 1}
		c.stretches = append(c.stretches, at)
		if story, _ := f.story(ctx, at.seq); story != nil && len(story.entries) == store.Number(head) {
			for _, attempt := range story.Live() {
				tail, _ := transcript.Tail(f.runner.Transcript(story.execution, attempt.Number)) // at worst it is told from its start
				at.setOffset(attempt.Number, tail.End)
			}
		}
	}
	return c.String(), err
}

// Read returns the events after a place, of one execution or, with none named, of all.
func (f *Feed) Read(ctx context.Context, only, place string) (FeedPage, error) {
	c, err := parseCursor(place)
	if err != nil {
		return FeedPage{}, err
	}
	maps.DeleteFunc(f.stories, func(_ int64, s *story) bool { return time.Since(s.used) > storyRetention })
	r := &feedReading{Feed: f, cursor: c, only: only}
	for _, at := range slices.Clone(c.stretches) {
		if err := r.advance(ctx, at); err != nil {
			return FeedPage{}, err
		}
	}
	wakes, err := f.wakes(ctx, only, c.wake)
	r.More = r.More || len(wakes) >= wakesPerPage
	for _, wake := range wakes[:min(len(wakes), wakesPerPage)] {
		at := &stretch{seq: store.SeqOf(wake.Entry), entry: int64(store.Number(wake.Entry))}
		if slices.ContainsFunc(c.stretches, func(before *stretch) bool { return before.seq == at.seq }) {
			r.More = true
			break
		}
		c.wake, c.stretches = wake.Serial, append(c.stretches, at)
		if err := r.advance(ctx, at); err != nil {
			return FeedPage{}, err
		}
	}
	r.Next = c.String()
	return r.FeedPage, err
}

func (f *Feed) wakes(ctx context.Context, only string, after int64) ([]db.Wake, error) {
	q := f.store.Queries()
	if only == "" {
		return q.WakesAfter(ctx, db.WakesAfterParams{Serial: after, Limit: wakesPerPage})
	}
	return q.WakesOf(ctx, db.WakesOfParams{ID: only, Serial: after})
}

// story returns an execution's story up to the present, or nil if it has been deleted or is damaged.
func (f *Feed) story(ctx context.Context, seq int64) (*story, error) {
	execution, err := f.store.Queries().ExecutionAt(ctx, seq)
	s := f.stories[seq]
	if s == nil && err == nil {
		var names *dshevents.Names
		if names, _, err = f.namesOf(ctx, execution); err == nil {
			s = &story{Narrator: dshevents.NewNarrator(execution.ID, names), execution: execution.ID, chronicle: f.store.Chronicle(execution, names.Flow)}
		}
	}
	if err == nil {
		err = s.chronicle.Read(ctx, s.Hear, func(resting bool) { s.entries = append(s.entries, toldEntry{s.Take(), resting}) })
	}
	if err == nil {
		f.stories[seq], s.used = s, time.Now()
		return s, nil
	}
	delete(f.stories, seq)
	_, invalid := errors.AsType[*InputError](err)
	if _, damaged := errors.AsType[*store.DamageError](err); damaged || invalid || errors.Is(err, sql.ErrNoRows) {
		err = nil // it must not hold up the others
	}
	return nil, err
}

// feedReading moves a cursor on, and gathers the events that it passes.
type feedReading struct {
	*Feed
	FeedPage
	cursor *cursor
	only   string
}

func (r *feedReading) add(event dshevents.Event) {
	r.Events = append(r.Events, FeedEvent{event, r.cursor.String()})
}

func (r *feedReading) advance(ctx context.Context, at *stretch) error {
	leave := func() {
		r.cursor.stretches = slices.DeleteFunc(r.cursor.stretches, func(s *stretch) bool { return s == at })
	}
	story, err := r.story(ctx, at.seq)
	if story == nil || r.only != "" && story.execution != r.only || at.entry > int64(len(story.entries))+1 {
		leave()
		return err
	}
	for limit := len(r.Events) + beatsPerPage; at.entry <= int64(len(story.entries)); {
		entry := story.entries[at.entry-1]
		switch done := at.beat >= int64(len(entry.beats)); {
		case done && entry.resting:
			leave()
			return nil
		case done:
			at.entry, at.beat = at.entry+1, 0
		case len(r.Events) >= limit:
			r.More = true
			return nil
		case entry.beats[at.beat].Ended == nil:
			at.beat++
			r.add(entry.beats[at.beat-1].Event)
		default:
			ended := *entry.beats[at.beat].Ended
			if more, err := r.listen(story, at, ended); more || err != nil {
				return err
			}
			at.beat++
			at.setOffset(ended.Number, 0)
		}
	}
	for _, attempt := range story.Live() {
		if _, err := r.listen(story, at, attempt); err != nil {
			return err
		}
	}
	return nil
}

// listen adds a page of what an attempt has said, and reports whether there was more than that.
func (r *feedReading) listen(story *story, at *stretch, attempt dshevents.Attempt) (more bool, err error) {
	pieces, end, more, err := transcript.Said(r.runner.Transcript(story.execution, attempt.Number), at.offset(attempt.Number))
	for _, piece := range pieces {
		at.setOffset(attempt.Number, piece.End)
		r.add(story.Thinking(attempt, piece.Event, piece.By))
	}
	at.setOffset(attempt.Number, end)
	r.More = r.More || more
	return more, err
}
