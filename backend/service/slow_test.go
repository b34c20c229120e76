package service

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestOnlyASlowStepIsToldOfAndOnlyWhileItLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard []string
		s := &Service{life: t.Context(), options: Options{Slow: func(step string, spent time.Duration) {
			heard = append(heard, step+" "+spent.String())
		}}}
		for step, lasts := range map[string]time.Duration{"quick": slowAfter / 2, "slow": 15 * time.Second} {
			done := s.doing("%s", step)
			time.Sleep(lasts)
			done()
		}
		time.Sleep(time.Minute)
		require.Equal(t, []string{"slow 1s", "slow 11s"}, heard)
	})
}
