//go:build desktop

package desktop

import (
	"context"
	"log"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"baton/app/desktop/notice"
	"baton/app/desktop/tray"
	"baton/app/desktop/words"
	"baton/backend/service"
)

const (
	maxTrayReviews = 10

	// backlog is how many changes of reviews may wait for a slow notification server before the page must too.
	backlog = 1024
)

// forward tells the page of each change, and then the desktop.
func (w *window) forward(changes <-chan service.Change) {
	for change := range changes {
		runtime.EventsEmit(w.wails(), "changed", change)
		w.heed(change)
	}
}

// heed hands a change to attend. One that names no review only says to look, which a waiting one does too.
func (w *window) heed(change service.Change) {
	if len(change.Opened)+len(change.Closed) > 0 || len(w.pending) == 0 {
		w.pending <- change
	}
}

// attend keeps the tray and the notifications in step with the store, until ctx ends.
func (w *window) attend(ctx context.Context, views chan<- tray.View) {
	defer close(views)
	endings, err := w.svc.Endings(ctx)
	if err != nil {
		log.Printf("The tray and notifications are off: %v", err)
		return
	}
	var shown words.Language
	for change := (service.Change{}); ctx.Err() == nil; {
		in := w.language()
		if in != shown || len(change.Opened)+len(change.Closed) > 0 {
			reviews, _ := w.svc.Reviews(ctx) // the page meets the same errors, and shows them
			views <- w.trayView(in, reviews)
			shown = in
		}
		for _, id := range change.Closed {
			w.withdraw(pageReview + id)
		}
		for _, review := range change.Opened {
			title, body := notice.OfReview(in, review)
			w.notify(pageReview+review.ID, title, body)
		}
		ended, _ := endings.Take(ctx)
		for _, execution := range ended {
			title, body := notice.OfEnd(in, execution)
			w.notify(pageExecution+execution.ID, title, body)
		}
		select {
		case change = <-w.pending:
		case <-ctx.Done():
		}
	}
}

func (w *window) trayView(in words.Language, reviews []service.Review) tray.View {
	summary := in.Say("Nothing needs you")
	if len(reviews) > 0 {
		summary = in.Say("Waiting for you: %d", len(reviews))
	}
	waiting := []tray.Entry{{Title: summary}}
	for _, review := range reviews[:min(len(reviews), maxTrayReviews)] {
		waiting = append(waiting, tray.Entry{Title: notice.Entry(in, review), Choose: func() { w.navigate(pageReview + review.ID) }})
	}
	if more := len(reviews) - maxTrayReviews; more > 0 {
		waiting = append(waiting, tray.Entry{Title: in.Say("%d more…", more), Choose: func() { w.navigate(pageReview) }})
	}
	return tray.View{
		Waiting: len(reviews), Tooltip: "Baton · " + summary,
		Menu: [][]tray.Entry{waiting, {{Title: in.Say("Open Baton"), Choose: w.raise}, {Title: in.Say("Quit"), Choose: w.quit}}},
	}
}
