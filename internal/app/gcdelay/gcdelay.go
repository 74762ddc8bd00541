// Package gcdelay lets the heap grow to 64 MB before the first garbage collection, not to 4.
// Most commands end before that, and would spend a fifth of their time on a few early cycles.
//
// It imports so little that Go initialises it ahead of the libraries, which allocate enough to start a cycle.
package gcdelay

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Resume ends the postponement, as the first collection does.
var Resume = postpone()

func postpone() (resume func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(1600)
	resume = func() { debug.SetGCPercent(usual) }
	// An object that holds a pointer shares its memory with no other, so the first cycle frees it.
	runtime.AddCleanup(new(*byte), func(resume func()) { resume() }, resume)
	return resume
}
