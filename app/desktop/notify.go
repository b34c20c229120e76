//go:build desktop

package desktop

import (
	"log"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"baton/app/desktop/notice"
	"baton/backend/service"
)

// notify shows a notification for each review that begins to wait, and takes it down when the
// review no longer does. Where the system has no notifications, the window works without them.
func (w *window) notify(changes <-chan service.Change) {
	ctx := w.wails()
	if err := runtime.InitializeNotifications(ctx); err != nil {
		log.Printf("Desktop notifications are off: %v", err)
		return
	}
	defer runtime.CleanupNotifications(ctx)
	// A dismissal arrives here just as a click does, so a response must never decide anything.
	runtime.OnNotificationResponse(ctx, func(result runtime.NotificationResult) {
		if result.Error == nil {
			w.navigate("#/reviews/" + result.Response.ID)
		}
	})

	for change := range changes {
		for _, review := range change.Opened {
			if err := w.announce(review); err != nil {
				log.Printf("Cannot show a notification: %v", err)
			}
		}
		for _, id := range change.Closed {
			if err := runtime.RemoveDeliveredNotification(ctx, id); err != nil {
				log.Printf("Cannot take down a notification: %v", err)
			}
		}
	}
}

func (w *window) announce(review service.Review) error {
	if allowed, err := runtime.RequestNotificationAuthorization(w.wails()); !allowed {
		return err
	}
	title, body := notice.Of(review)
	return runtime.SendNotification(w.wails(), runtime.NotificationOptions{ID: review.ID, Title: title, Body: body})
}
