// Package parallel spreads independent pieces of work over cores.
package parallel

import (
	"sync"
	"sync/atomic"
)

// For calls work once for each i below count, on at most cores goroutines. Each goroutine
// passes its own worker number, below cores, so that it can keep its own scratch memory.
func For(cores, count int, work func(worker, i int)) {
	var next atomic.Int64
	run := func(worker int) {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(cores, count); worker++ {
		others.Go(func() { run(worker) })
	}
	run(0)
	others.Wait()
}
