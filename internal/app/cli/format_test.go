package cli

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lode/lode"
)

func TestEstimateShowsItsUncertainty(t *testing.T) {
	for want, estimate := range map[string]lode.Estimate{
		"0.3312 0.2912 to 0.3712":               {Mean: 0.33123456, SD: 0.02, Lower: 0.29123456, Upper: 0.37123456},
		"1000000.331 1000000.291 to 1000000.37": {Mean: 1000000.33123, SD: 0.02, Lower: 1000000.29123, Upper: 1000000.37012},
		"2000000 1000000 to 3000000":            {Mean: 2e6, SD: 5e5, Lower: 1e6, Upper: 3e6},
		"0 -2e-12 to 2e-12":                     {SD: 1e-12, Lower: -2e-12, Upper: 2e-12},
	} {
		if mean, interval := describeEstimate(estimate); mean+" "+interval != want {
			t.Errorf("got %s %s, want %s", mean, interval, want)
		}
	}
}

func TestTimeLeft(t *testing.T) {
	for want, toDo := range map[string]int{"0s": 0, "1m30s": 3, "1h1m": 121, "1000h0m": 1 << 30} {
		if got := timeLeft(time.Minute, 2, toDo); got != want {
			t.Errorf("with %d to do: got %s, want %s", toDo, got, want)
		}
	}
}

func TestNoTextCanDriveATerminal(t *testing.T) {
	const hazards = "\x00\a\b\t\r\n\x1b\x7f\u009b\u202e"
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune(hazards+`aé<"\ `))).Draw(t, "text")
		var written strings.Builder
		if err := writeJSON(&console{stdout: &written}, text); err != nil {
			t.Fatal(err)
		}
		line := strings.TrimSuffix(written.String(), "\n")
		if strings.ContainsAny(line+visible(text), hazards) {
			t.Fatalf("wrote %q and %q", line, visible(text))
		}
		var decoded string
		if err := json.Unmarshal([]byte(line), &decoded); err != nil || decoded != text {
			t.Fatalf("%s reads back as %q: %v", line, decoded, err)
		}
	})
}
