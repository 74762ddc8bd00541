package runner

import (
	"os"
	"strconv"
	"syscall"
	"time"
)

// leastLoaded is a size in bytes below which a sample caught a program before it was loaded:
// the kernel has then mapped a few pages of stack, and nothing else.
const leastLoaded = 256 << 10

// memoryWatch finds the peak memory of a program that is smaller than lode.
//
// A child shares lode's memory until it calls exec, and Linux counts that in its
// ru_maxrss, which is thus max(lode's peak, the program's). Above lode's peak it is
// exact. Below, the best to be had is each process's own peak, read while it lives.
type memoryWatch struct {
	// floor is the size in bytes above which ru_maxrss is the program's own.
	floor   int64
	sampled int64
}

// sampleMemory takes a sample, and returns when the next is due: never, once none is needed.
func (g *group) sampleMemory(elapsed time.Duration) <-chan time.Time {
	m := &g.memory
	if m.floor == 0 {
		m.sampled = peakMemory(g.leader)
		m.floor = peakMemory(os.Getpid()) * 11 / 10 // the kernel's counters are approximate
	} else {
		for _, pid := range g.members() {
			m.sampled = max(m.sampled, peakMemory(pid))
		}
	}
	if m.sampled >= m.floor {
		return nil
	}
	return time.After(min(max(elapsed/4, 500*time.Microsecond), 100*time.Millisecond))
}

func (g *group) usage(state *os.ProcessState) (cpu time.Duration, peakBytes int64) {
	peakBytes = int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // int32 on 32-bit systems
	if peakBytes <= g.memory.floor && g.memory.sampled >= leastLoaded {
		peakBytes = g.memory.sampled
	}
	return state.UserTime() + state.SystemTime(), peakBytes
}

// peakMemory returns a live process's peak resident bytes, or 0.
func peakMemory(pid int) int64 {
	kilobytes, _ := strconv.ParseInt(statusField(pid, "VmHWM"), 10, 64)
	return kilobytes << 10
}
