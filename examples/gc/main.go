// Command gc is a program to tune. It serves pages from a cache, makes a lot of
// garbage on the way, and prints what that cost in time and memory.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"time"
)

const requests = 30_000

func main() {
	cacheSize := flag.Int("cache", 1000, "how many pages to keep")
	presize := flag.Bool("presize", false, "give each list its full capacity at once")
	flag.Parse()
	if *cacheSize < 1 {
		fmt.Fprintln(os.Stderr, "-cache must be at least 1")
		os.Exit(2)
	}

	started := time.Now()
	checksum := newServer(*cacheSize, *presize).serve(requests)
	seconds := time.Since(started).Seconds()

	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	megabytes := float64(memory.Sys) / (1 << 20) // all that the runtime ever took from the system

	// Memory held, times the time for which it is held: how serverless platforms bill.
	fmt.Printf("checksum %x\n", checksum)
	fmt.Printf("seconds=%.4f megabytes=%.1f mb_seconds=%.4f\n", seconds, megabytes, seconds*megabytes)
}
