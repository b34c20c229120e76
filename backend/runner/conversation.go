package runner

import (
	"context"
	"errors"
	"slices"

	"baton/backend/agent"
	"baton/backend/engine"
)

// maxUnheard is how many messages can wait for an agent. Any more reach it in a further attempt.
const maxUnheard = 8

// conversation is what passes between a running agent and a person. The attempt's mu guards it.
type conversation struct {
	messages  chan string
	personal  []bool // for each message sent, whether a person wrote it
	questions map[int]chan engine.Reply
	asked     int
	tail      string
	tripped   bool
}

// ask puts an agent's question to a person, unless it is for a permission that one has given.
func (a *attempt) ask(ctx context.Context, question agent.Question) (agent.Answer, error) {
	if question.Permission != "" {
		if allowed, err := a.permitted(ctx, question.Permission); allowed || err != nil {
			return agent.Answer{}, err
		}
	}
	answered := make(chan engine.Reply, 1)
	a.mu.Lock()
	if a.questions == nil {
		a.questions = map[int]chan engine.Reply{}
	}
	a.asked++
	number := a.asked
	a.questions[number] = answered
	a.mu.Unlock()
	defer func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.questions, number)
	}()

	a.inbox.post(engine.Asked{
		Attempt: a.Number, Question: number, Text: validText(question.Text),
		Options: question.Options, Multiple: question.Multiple, Permission: question.Permission,
	})
	select {
	case reply := <-answered:
		return agent.Answer{Declined: reply.Declined, Picked: reply.Picked, Text: reply.Text}, nil
	case <-ctx.Done():
	case <-a.ctx.Done():
	}
	// A question outlives a quit: its answer goes to the next attempt.
	if !errors.Is(context.Cause(a.ctx), errQuit) {
		a.inbox.post(engine.Retracted{Attempt: a.Number, Question: number})
	}
	return agent.Answer{}, context.Canceled
}

func (a *attempt) permitted(ctx context.Context, permission string) (bool, error) {
	a.mu.Lock()
	at := slices.Index(a.Allowed, permission)
	if at >= 0 {
		a.Allowed = slices.Delete(slices.Clone(a.Allowed), at, at+1)
	}
	a.mu.Unlock()
	if at >= 0 {
		return true, nil
	}
	if allowed, err := a.driver.Permitted(ctx, a.execution.Project, permission); !allowed {
		return false, err
	}
	a.notice("Allowed, as for the whole project: " + permission)
	return true, nil
}

func (a *attempt) answer(reply engine.Reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if answered := a.questions[reply.Question]; answered != nil {
		answered <- reply
	}
}

// tell passes a person's message on.
func (a *attempt) tell(text string) {
	a.notice("A person said: " + text)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.offer(text, true)
}

func (c *conversation) offer(text string, personal bool) {
	select {
	case c.messages <- text:
		c.personal = append(c.personal, personal)
	default:
	}
}

// heard counts the person's messages that the agent has taken.
func (a *attempt) heard() (count int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, personal := range a.personal[:len(a.personal)-len(a.messages)] {
		if personal {
			count++
		}
	}
	return count
}
