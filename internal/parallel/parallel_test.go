package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachPieceRunsOnceOnAWorkerOfItsOwn(t *testing.T) {
	for _, cores := range []int{0, 1, 3, 64} {
		for _, count := range []int{0, 1, 2, 500} {
			calls, busy := make([]atomic.Int32, count), make([]atomic.Bool, max(min(cores, count), 1))
			For(cores, count, func(worker, i int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d of %d has two pieces at once", worker, cores)
				}
				runtime.Gosched()
				calls[i].Add(1)
				busy[worker].Store(false)
			})
			for i := range calls {
				if got := calls[i].Load(); got != 1 {
					t.Fatalf("on %d cores, piece %d of %d ran %d times", cores, i, count, got)
				}
			}
		}
	}
}

// Each piece waits for all the others, so this ends only if they run side by side.
func TestPiecesOverlap(t *testing.T) {
	const cores = 4
	var started sync.WaitGroup
	started.Add(cores)
	var used [cores]bool
	For(cores, cores, func(worker, _ int) {
		used[worker] = true
		started.Done()
		started.Wait()
	})
	if used != [cores]bool{true, true, true, true} {
		t.Errorf("the workers used are %v", used)
	}
}
