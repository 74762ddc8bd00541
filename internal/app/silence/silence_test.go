package silence

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyUnexcusedSilenceCounts(t *testing.T) {
	const patience, never = 500 * time.Millisecond, time.Hour
	for name, c := range map[string]struct {
		talks, excused, done, waited time.Duration
		lasts                        bool
	}{
		"silent":  {done: never, waited: patience, lasts: true},
		"talking": {talks: time.Second, done: never, waited: time.Second + patience, lasts: true},
		"excused": {excused: time.Second, done: never, waited: time.Second + patience, lasts: true},
		"done":    {talks: never, done: 2010 * time.Millisecond, waited: 2010 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			began, done := time.Now(), make(chan struct{})
			defer time.AfterFunc(c.done, func() { close(done) }).Stop()
			answers := func() int64 { return int64(min(time.Since(began), c.talks)) }
			lasts := Lasts(patience, done, answers, func() bool { return time.Since(began) <= c.excused })
			if waited := time.Since(began); lasts != c.lasts || waited != c.waited {
				t.Errorf("%s: %v after %v, want %v after %v", name, lasts, waited, c.lasts, c.waited)
			}
		})
	}
}
