package service

import (
	"context"
	"time"
)

// lockPatience is how long a person's request waits for a folder's writer.
const lockPatience = 5 * time.Second

// lockDir makes this the only writer of a folder, or refuses if an agent is at work there: a person
// would rather be told than left waiting.
func (s *Service) lockDir(ctx context.Context, dir string) (release func(), err error) {
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if release, err = s.runner.LockDir(patience, dir, nil); err != nil && ctx.Err() == nil {
		if patience.Err() != nil {
			return nil, refuse("An execution is writing in %s. Try again when it has finished, or pause it.", dir)
		}
		return nil, refusal(err)
	}
	return release, err
}

// changeFolder runs change as the only writer of a folder. Once begun, the change is not cancelled, as that would leave half of it.
func (s *Service) changeFolder(ctx context.Context, dir string, change func(context.Context) error) error {
	release, err := s.lockDir(ctx, dir)
	if err != nil {
		return err
	}
	defer release()
	return change(context.WithoutCancel(ctx))
}
