//go:build desktop

package desktop

import (
	"log"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// The pages that the tray and notifications lead to. An id follows those that end in a slash.
const (
	pageWorkbench = "#/"
	pageReview    = "#/reviews/"
	pageExecution = "#/executions/"
)

// startNotifications reports whether the system has them. The window works without.
func (w *window) startNotifications() bool {
	if err := runtime.InitializeNotifications(w.wails()); err != nil {
		log.Printf("Desktop notifications are off: %v", err)
		return false
	}
	// A dismissal arrives here just as a click does, so a response must never decide anything.
	runtime.OnNotificationResponse(w.wails(), func(result runtime.NotificationResult) {
		if result.Error == nil {
			w.navigate(result.Response.ID)
		}
	})
	return true
}

// notify shows a notification that opens a page, by which it is also known.
func (w *window) notify(page, title, body string) {
	if !w.notifies() {
		return
	}
	allowed, err := runtime.RequestNotificationAuthorization(w.wails())
	if allowed {
		err = runtime.SendNotification(w.wails(), runtime.NotificationOptions{ID: page, Title: title, Body: body})
	}
	if err != nil {
		log.Printf("Cannot show a notification: %v", err)
	}
}

func (w *window) withdraw(page string) {
	if !w.notifies() {
		return
	}
	if err := runtime.RemoveDeliveredNotification(w.wails(), page); err != nil {
		log.Printf("Cannot take down a notification: %v", err)
	}
}
