//go:build unix

package linalg

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// guarded returns memory between two pages that fault when touched.
func guarded(t *testing.T) []float64 {
	t.Helper()
	const size = 1 << 16
	page := os.Getpagesize()
	mapping, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(mapping); err != nil {
			t.Error(err)
		}
	})
	if err := unix.Mprotect(mapping[page:][:size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&mapping[page])), size/8)
}

func TestOperandsNextToGuardPages(t *testing.T) {
	var regions [5][]float64
	for i := range regions {
		regions[i] = guarded(t)
	}
	onEveryPath(t, func(t *testing.T, _ source) {
		for _, place := range []func(region []float64, n int) []float64{
			func(region []float64, n int) []float64 { return region[:n] },
			func(region []float64, n int) []float64 { return region[len(region)-n:] },
		} {
			used := 0
			checkAgainstGo(t, func(n int) []float64 {
				used++
				return place(regions[used-1], n)
			}, func() { used = 0 })
		}
	})
}
