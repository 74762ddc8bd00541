package main

import "testing"

func TestSettingsDoNotChangeTheResponses(t *testing.T) {
	small, large := newServer(1, false).serve(500), newServer(5000, true).serve(500)
	if small != large || small == newServer(1, false).serve(499) {
		t.Errorf("checksums %x and %x should be equal, and differ from that of fewer requests", small, large)
	}
}
