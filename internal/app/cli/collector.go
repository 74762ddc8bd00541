package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// postponeCollection lets the heap grow to 64 MB before the first garbage collection, not to 4.
// Most commands end before that, and would spend a fifth of their time on a few early cycles.
func postponeCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(1600)
	// An object that holds a pointer shares its memory with no other, so the first cycle frees it.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
