//go:build desktop && webdriver

package main

/*
#cgo pkg-config: webkit2gtk-4.1
#include <webkit2/webkit2.h>

static WebKitWebView *only_view(WebKitAutomationSession *session, gpointer view) { return view; }

static void offer_view(WebKitWebContext *context, WebKitAutomationSession *session, gpointer view) {
	g_autoptr(WebKitApplicationInfo) info = webkit_application_info_new();
	webkit_application_info_set_name(info, "baton");
	webkit_automation_session_set_application_info(session, info);
	g_signal_connect(session, "create-web-view", G_CALLBACK(only_view), view);
}

// WebDriver can control only a view that was constructed for it, and Wails has no option for that.
// The linker prefers this definition to WebKit's own, which is the constructor that Wails calls.
GtkWidget *webkit_web_view_new_with_user_content_manager(WebKitUserContentManager *manager) {
	GtkWidget *view = g_object_new(WEBKIT_TYPE_WEB_VIEW,
		"is-controlled-by-automation", TRUE, "user-content-manager", manager, NULL);
	WebKitWebContext *context = webkit_web_context_get_default();
	g_signal_connect(context, "automation-started", G_CALLBACK(offer_view), view);
	webkit_web_context_set_automation_allowed(context, TRUE);
	return view;
}
*/
import "C"
