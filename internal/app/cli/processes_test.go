package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lode/lode"
)

// askAndTell reports a trial's first setting as its result, so that a mix-up shows.
func askAndTell() error {
	output, err := exec.Command("lode", "ask", "study.yaml").CombinedOutput()
	var asked []lode.Trial
	if err != nil || json.Unmarshal(output, &asked) != nil {
		return fmt.Errorf("ask: %s", output)
	}
	output, err = exec.Command("lode", "tell", "study.yaml", strconv.Itoa(asked[0].Number), "y="+asked[0].Params["a"].String()).CombinedOutput()
	if err != nil || strings.Contains(string(output), "as told before") {
		return fmt.Errorf("tell: %s", output)
	}
	return nil
}

func TestManyClientsShareANewFile(t *testing.T) {
	skipIfShort(t)
	const clients, trialsEach = 24, 3
	enterStudy(t)
	var group sync.WaitGroup
	for range clients {
		group.Go(func() {
			for range trialsEach {
				if err := askAndTell(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	points := map[[2]lode.Value]bool{}
	for _, trial := range listed(t) {
		points[[2]lode.Value{trial.Params["a"], trial.Params["b"]}] = true
		if trial.State != lode.Complete || trial.Results["y"] != trial.Params["a"].Float() {
			t.Errorf("stored %+v", trial)
		}
	}
	if len(points) != clients*trialsEach {
		t.Errorf("%d distinct points", len(points))
	}
}

func TestExamplesFindTheBestCanAndMayBeRunAgain(t *testing.T) {
	skipIfShort(t)
	for script, tool := range map[string]string{"tune.sh": "jq", "tune.py": "python3"} {
		t.Run(script, func(t *testing.T) {
			if _, err := exec.LookPath(tool); err != nil {
				if os.Getenv("CI") == "true" {
					t.Fatalf("this example needs %s: %v", tool, err)
				}
				t.Skipf("this example needs %s: %v", tool, err)
			}
			example := os.DirFS(must(filepath.Abs("../../../examples/ask-tell")))
			enterStudy(t)
			check(t, os.CopyFS("example", example))
			t.Chdir("example")
			succeed(t, "run", "study.yaml", "--seed", "1", "--budget", "0", "--", "tuned") // fixes the seed
			for range 2 {
				if output, err := exec.Command("./" + script).CombinedOutput(); err != nil || !strings.Contains(string(output), "thin") {
					t.Fatalf("%v: %s", err, output)
				}
			}
			var best lode.Trial
			check(t, json.Unmarshal(succeed(t, "best", "study.yaml", "--json"), &best))
			// 2πr² + 2000/r is least at r = (500/π)^⅓ = 5.42, where it is 553.6.
			if count := len(listed(t)); count != 20 || best.Results["metal_cm2"] > 556 {
				t.Errorf("the best of %d trials is %+v", count, best)
			}
		})
	}
}

func TestGoExamplesRunAsTheyAre(t *testing.T) {
	skipIfShort(t)
	for name, want := range map[string]string{"gc": "Best settings", "compress": "Trade-offs", "train": "Best settings"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := filepath.Join("../../../examples", name, "study.yaml")
			output := succeed(t, "run", source, "--budget", "3", "--seed", "1", "--db", filepath.Join(t.TempDir(), "study.db"))
			if !strings.Contains(string(output), want) {
				t.Errorf("it printed %s", output)
			}
		})
	}
}
