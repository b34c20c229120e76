package rest

import (
	"net"
	"net/http"
	"slices"

	"baton/backend/agent"
	"baton/backend/roster"
	"baton/backend/service"
)

const maxFrames = 500

type Health struct {
	Plugin   string `json:"plugin"`
	APIProxy bool   `json:"apiProxy" jsonschema:"The default agent is installed."`
	Mock     bool   `json:"mock" jsonschema:"Every execution started here is a rehearsal."`
	Port     int    `json:"port"`
}

func (s *server) health(r *http.Request, _ none) (Health, error) {
	agents, _ := s.svc.Agents(r.Context()) // with faulty settings none can be used
	health := Health{
		Plugin: "dsh-plugin-workflow", Mock: s.svc.Rehearses(),
		APIProxy: slices.ContainsFunc(agents, func(a roster.Status) bool { return a.Default && a.Available }),
	}
	if address, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
		health.Port = address.Port
	}
	return health, nil
}

func (s *server) models(r *http.Request, _ none) ([]agent.Model, error) {
	models, err := s.svc.Models(r.Context(), "")
	return models, missing(err)
}

type Frames struct {
	Count  int     `json:"count"`
	Frames []Frame `json:"frames"`
}

type Frame struct {
	T     int64       `json:"t" jsonschema:"When its attempt began, in milliseconds since 1970."`
	Type  string      `json:"type"`
	Event agent.Event `json:"event"`
}

// frames gives the ends of the latest execution's transcripts, which is what Baton keeps of a host's frames.
func (s *server) frames(r *http.Request, _ none) (Frames, error) {
	var e service.Execution
	latest, err := s.svc.Executions(r.Context(), service.ListRequest{Limit: 1})
	if len(latest) > 0 {
		e, err = s.svc.Timeline(r.Context(), latest[0].ID)
	}
	frames := []Frame{}
	for i := len(e.Attempts) - 1; i >= max(len(e.Attempts)-maxFrames, 0) && len(frames) < maxFrames && err == nil; i-- {
		var page service.TranscriptPage
		page, err = s.svc.Transcript(r.Context(), service.TranscriptRequest{Execution: e.ID, Attempt: e.Attempts[i].Number})
		for _, event := range slices.Backward(page.Events) {
			frames = append(frames, Frame{e.Attempts[i].StartedAt.UnixMilli(), string(event.Kind), event})
		}
	}
	frames = frames[:min(len(frames), maxFrames)]
	slices.Reverse(frames)
	return Frames{len(frames), frames}, err
}

type Picked struct {
	Done
	Path *string `json:"path"`
}

// pickDirectory answers as for a cancelled dialog: a server has no window to show one from.
func (*server) pickDirectory(*http.Request, none) (Picked, error) {
	return Picked{Done: Done{true}}, nil
}
