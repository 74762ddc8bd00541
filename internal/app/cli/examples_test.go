package cli

import (
	"strings"
	"testing"
)

func TestTheExamplesOfWhatIsKnownAnswer(t *testing.T) {
	t.Chdir("../../../examples")
	for line, want := range map[string]string{
		"best context/study.yaml context/results.csv --given humidity=70":  "predicted; not tried",
		"best derived/study.yaml derived/results.csv":                      "Derived price: ",
		"model earlier/study.yaml earlier/results.csv":                     "agrees",
		"model descriptors/study.yaml descriptors/results.csv":             "Descriptors of ligand",
		"suggest train/fidelity.yaml --db " + t.TempDir() + "/db":          ",epochs",
		"suggest compress/workloads.yaml -n 3 --db " + t.TempDir() + "/db": ",strings",
	} {
		var stdout, stderr strings.Builder
		if status := Main(strings.Fields(line), &stdout, &stderr); status != 0 || !strings.Contains(stdout.String(), want) {
			t.Errorf("lode %s: status %d\n%s%s", line, status, &stdout, &stderr)
		}
	}
}
