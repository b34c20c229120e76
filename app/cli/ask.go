package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"baton/backend/service"
)

var (
	errLater   = errors.New("the person left the review for later")
	errSettled = errors.New("the review was settled elsewhere")
)

// ask puts a review to the person at the terminal, and reports whether it is now settled.
func (f *follower) ask(ctx context.Context, id string) (bool, error) {
	review, err := f.svc.Review(ctx, id)
	if err != nil {
		return false, err
	}
	fmt.Fprintln(f.stderr)
	writeReview(f.stderr, review)
	for {
		form := form{review: review, read: func(prompt string) (string, error) { return f.readLine(ctx, id, prompt) }}
		decision := form.fill()
		if err = form.err; err == nil {
			_, err = f.svc.Decide(ctx, decision)
		}
		var refusal *service.InputError
		switch {
		case errors.As(err, &refusal):
			f.note("%v", err)
		case errors.Is(err, errLater):
			return false, nil
		case errors.Is(err, errSettled):
			f.note("\nThis review no longer waits.")
			return true, nil
		default:
			return err == nil, err
		}
	}
}

// readLine waits for a typed line, for as long as the review stays open.
func (f *follower) readLine(ctx context.Context, id, prompt string) (string, error) {
	fmt.Fprint(f.stderr, prompt)
	for {
		review, err := f.svc.Review(ctx, id)
		if err != nil {
			return "", err
		}
		if review.Status != "open" {
			return "", errSettled
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-f.changes:
		case line, ok := <-f.keyboard.lines():
			if !ok {
				fmt.Fprintln(f.stderr)
				return "", errLater
			}
			return strings.TrimSpace(line), nil
		}
	}
}

// keyboard reads standard input, from the first time that a line is wanted.
type keyboard struct{ typed chan string }

func (k *keyboard) lines() <-chan string {
	if k.typed == nil {
		k.typed = make(chan string)
		go func() {
			defer close(k.typed)
			for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
				k.typed <- scanner.Text()
			}
		}()
	}
	return k.typed
}
