package dsh

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"baton/backend/agent"
)

// selection names a model as DSH does.
type selection struct {
	Provider        string
	Model           string
	ReasoningEffort string
}

// catalog is the models that a host offers, by provider.
type catalog struct {
	Default selection
	Groups  []struct {
		ID     string
		Models []agent.Model
	}
}

// list names a model PROVIDER/ID only where its id alone would mean another.
func (c catalog) list() []agent.Model {
	models := []agent.Model{}
	for _, group := range c.Groups {
		for _, model := range group.Models {
			if meant, _ := c.find(model.ID); meant.Provider != group.ID {
				model.ID = group.ID + "/" + model.ID
			}
			models = append(models, model)
		}
	}
	return models
}

func (c catalog) find(name string) (found selection, ok bool) {
	if name == "" || name == c.Default.Model || name == c.Default.Provider+"/"+c.Default.Model {
		return c.Default, true
	}
	for _, group := range c.Groups {
		for _, model := range group.Models {
			if (name == model.ID || name == group.ID+"/"+model.ID) && (!ok || group.ID == c.Default.Provider) {
				found, ok = selection{Provider: group.ID, Model: model.ID}, true
			}
		}
	}
	return found, ok
}

// models is a host's part in choosing models. Selecting one for a session costs a write to disk and
// makes it the host's default, so sessions rely on the default for as long as it is the user's.
type models struct {
	effort  string
	catalog atomic.Pointer[catalog]
	relying *semaphore.Weighted // a unit for each session that has yet to read the default
	moved   atomic.Bool         // the default is no longer the user's
}

func newModels() models { return models{relying: semaphore.NewWeighted(math.MaxInt32)} }

func (h *host) refreshCatalog(ctx context.Context) (catalog, error) {
	offered, err := h.wire.catalog(ctx)
	if err != nil {
		return catalog{}, err
	}
	if offered.Default.Model == "" {
		return catalog{}, mismatch("it names no default model")
	}
	offered.Default.ReasoningEffort = cmp.Or(offered.Default.ReasoningEffort, h.effort)
	if first := h.catalog.Load(); first != nil && h.tree != nil {
		offered.Default = first.Default
	}
	h.catalog.Store(&offered)
	return offered, nil
}

// resolve finds a model by name. DSH itself would accept any name, and fail later.
func (h *host) resolve(ctx context.Context, name string) (selection, error) {
	if model, ok := h.catalog.Load().find(name); ok && h.tree != nil {
		return model, nil
	}
	offered, err := h.refreshCatalog(ctx)
	if err != nil {
		return selection{}, err
	}
	model, ok := offered.find(name)
	if !ok {
		var names []string
		for _, model := range offered.list() {
			names = append(names, model.ID)
		}
		return model, &agent.SetupError{Message: fmt.Sprintf("DSH has no model %q. Choose one of: %s.", name, strings.Join(names, ", "))}
	}
	if h.tree == nil && model != offered.Default {
		return model, &agent.SetupError{Message: fmt.Sprintf(
			"Choosing %s on a DSH host that Baton did not start would replace your default model, %s. "+
				"Change the default in DSH, or remove the agent's url so that Baton starts a host of its own.", name, offered.Default.Model)}
	}
	return model, nil
}

// choose has a session use a model. Call chosen once the session has made a request, or never will.
func (h *host) choose(ctx context.Context, session string, fresh bool, model selection) (chosen func(), err error) {
	chosen = func() {}
	isDefault := model == h.catalog.Load().Default
	switch {
	case h.tree == nil:
		return chosen, nil
	case h.moved.Load():
	case isDefault && fresh:
		if err := h.relying.Acquire(ctx, 1); err != nil {
			return chosen, err
		}
		if !h.moved.Load() {
			return sync.OnceFunc(func() { h.relying.Release(1) }), nil
		}
		h.relying.Release(1)
	case !isDefault:
		if err := h.relying.Acquire(ctx, math.MaxInt32); err != nil {
			return chosen, err
		}
		h.moved.Store(true)
		h.relying.Release(math.MaxInt32)
	}
	request := object{"sessionId": session, "provider": model.Provider, "model": model.Model}
	if model.ReasoningEffort != "" {
		request["reasoningEffort"] = model.ReasoningEffort
	}
	err = h.wire.session(ctx, "selectModel", request, nil)
	if refused(err, "model-unavailable", "provider-credentials-unavailable", "provider-models-unavailable") {
		err = &agent.SetupError{Message: fmt.Sprintf("%v. Set that provider up in DSH, or choose another model.", err)}
	}
	return chosen, err
}
