package spell

import "testing"

func TestHint(t *testing.T) {
	known := []string{"budget", "seed", "policy"}
	for name, want := range map[string]string{
		"budgt":     `; did you mean "budget"?`,
		"SEED":      `; did you mean "seed"?`,
		"polciy":    `; did you mean "policy"?`,
		"xylophone": "; expected one of: budget, seed, policy",
	} {
		if got := Hint(name, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", name, got, want)
		}
	}
	if got := Hint("seed", nil); got != "" {
		t.Errorf("with no known names, Hint = %q", got)
	}
}
