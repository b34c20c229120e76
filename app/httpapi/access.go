package httpapi

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; " +
	"style-src-elem 'self' 'unsafe-inline'; " + // the text editor adds its own style sheet
	"form-action 'none'; frame-ancestors 'none'"

// local keeps other web sites out. One that points its own name at this machine fails the check of
// Host, and one that calls across origins fails that of Origin. Any port will do, for tunnels.
func local(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")

		host := (&url.URL{Host: r.Host}).Hostname()
		switch origin := r.Header.Get("Origin"); {
		case !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback():
			refuse(w, http.StatusForbidden, "Baton answers only at localhost or a loopback address.")
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, "Baton does not answer pages from another origin.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func authorized(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if given == "" || !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "The token is missing or wrong. Use the one in the address that `baton serve` printed.")
			return
		}
		next.ServeHTTP(w, r)
	})
}
