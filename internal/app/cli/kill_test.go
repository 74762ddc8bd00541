//go:build unix

package cli

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lode/lode"
)

var killCount = flag.Int("kills", 24, "how many processes TestKills kills")

// killer ends commands at random moments of their usual running time.
type killer struct {
	*testing.T
	random *rand.Rand
	usual  time.Duration // 0 until a command has run to its end
	kills  int
	// late counts the kills that came after the change was made.
	late int
}

// strike runs lode, and reports whether it ended before the kill. It returns all that lode printed.
func (k *killer) strike(args ...string) (output string, survived bool) {
	var printed strings.Builder
	command := exec.Command("lode", args...)
	command.Stdout, command.Stderr = &printed, &printed
	began := time.Now()
	check(k, command.Start())
	if k.usual > 0 {
		// The larger of two draws favours the later moments, when files are written.
		moment := time.Duration(float64(k.usual) * max(k.random.Float64(), k.random.Float64()))
		defer time.AfterFunc(moment, func() { _ = command.Process.Kill() }).Stop()
	}
	switch err := command.Wait(); {
	case err == nil:
		k.usual = time.Since(began)
	case command.ProcessState.Exited():
		k.Fatalf("lode %q: %v: %s", args, err, &printed)
	default:
		k.kills++
	}
	return printed.String(), command.ProcessState.Success()
}

// checkGrowth checks that a change added all of its trials or, unless it was acknowledged, none.
func (k *killer) checkGrowth(before, after []lode.Trial, count int, survived bool) {
	switch {
	case len(after) != len(before)+count && (survived || len(after) != len(before)):
		k.Fatalf("%d trials and %d more became %d", len(before), count, len(after))
	case !reflect.DeepEqual(after[:len(before)], before):
		k.Fatal("earlier trials changed")
	case !survived && len(after) > len(before):
		k.late++
	}
}

func TestKills(t *testing.T) {
	skipIfShort(t)
	scenes := []struct {
		name  string
		round func(k *killer, round int)
	}{{"run", killRun}, {"tell", killTell}, {"import", killImport}, {"append", killAppend}}
	for i, scene := range scenes {
		t.Run(scene.name, func(t *testing.T) {
			k := &killer{T: t, random: rand.New(rand.NewPCG(1, uint64(i)))}
			for round := 0; k.kills*len(scenes) < *killCount; round++ {
				if round%4 == 0 { // so that files are also cut off while they are created
					enterStudy(t)
				}
				scene.round(k, round)
				checkIntegrity(t)
			}
			t.Logf("%d kills, %d of them after a change was stored", k.kills, k.late)
		})
	}
}

func checkIntegrity(t *testing.T) {
	db, err := sql.Open("sqlite", "study.db")
	check(t, err)
	var verdict string
	check(t, errors.Join(db.QueryRow("PRAGMA integrity_check").Scan(&verdict), db.Close()))
	if verdict != "ok" {
		t.Fatal(verdict)
	}
}

var acknowledgement = regexp.MustCompile(`trial (\d+): y=(\S+) with`)

func killRun(k *killer, _ int) {
	before := listed(k)
	budget := len(before) + 3
	args := []string{"run", "study.yaml", "--workers", "2", "--budget", strconv.Itoa(budget)}
	output, survived := k.strike(args...)
	between := listed(k)
	acknowledged := acknowledgement.FindAllStringSubmatch(output, -1)
	if survived && len(acknowledged) != 3 {
		k.Fatalf("the run said %s", output)
	} else if !survived && len(between) > len(before) {
		k.late++
	}
	for _, match := range acknowledged {
		if number := must(strconv.Atoi(match[1])); number >= len(between) || rounded(between[number].Results["y"], readableDigits) != match[2] {
			k.Fatalf("lost %s", match[0])
		}
	}
	succeed(k, args...)
	after := listed(k)
	k.checkGrowth(before, after, 3, true)
	for i, trial := range after {
		if trial.State != lode.Complete {
			k.Fatalf("left %+v", trial)
		}
		// A second run of a complete trial would give it another wall time.
		if i < len(between) && (!reflect.DeepEqual(between[i].Params, trial.Params) ||
			between[i].State == lode.Complete && !reflect.DeepEqual(between[i], trial)) {
			k.Fatalf("%+v became %+v", between[i], trial)
		}
	}
}

func killTell(k *killer, round int) {
	before := listed(k)
	asked := decodeTrials(k, succeed(k, "ask", "study.yaml"))[0]
	told := asked
	told.State, told.Results = lode.Complete, lode.Results{"y": float64(round)}
	args := []string{"tell", "study.yaml", strconv.Itoa(asked.Number), fmt.Sprint("y=", round)}
	output, survived := k.strike(args...)
	switch stored := listed(k)[asked.Number]; {
	case reflect.DeepEqual(stored, told) && !survived:
		k.late++
	case !reflect.DeepEqual(stored, told) && (output != "" || !reflect.DeepEqual(stored, asked)):
		k.Fatalf("said %q, and stored %+v", output, stored)
	}
	succeed(k, args...)
	if after := listed(k); !reflect.DeepEqual(after, append(before, told)) {
		k.Fatalf("stored %+v", after)
	}
}

func killImport(k *killer, _ int) {
	const rows = 200
	before := listed(k)
	writeRows(k, "results.csv", rows, k.random)
	output, survived := k.strike("import", "study.yaml", "results.csv")
	between := listed(k)
	k.checkGrowth(before, between, rows, survived)
	if output != "" && len(between) == len(before) {
		k.Fatalf("said %q, and stored nothing", output)
	}
	succeed(k, "import", "study.yaml", "results.csv")
	k.checkGrowth(before, listed(k), rows, true)
}

func killAppend(k *killer, round int) {
	path := []string{"results.csv", "results.xlsx"}[round/4%2]
	if _, err := os.Stat(path); err != nil {
		writeRows(k, "first.csv", 100, k.random)
		succeed(k, "trials", "study.yaml", "first.csv", "-o", path)
		k.usual = 0
	}
	before := listed(k, path)
	output, survived := k.strike("suggest", "study.yaml", path, "-n", "8", "--append")
	after := listed(k, path)
	k.checkGrowth(before, after, 8, survived)
	if output != "" && len(after) == len(before) {
		k.Fatalf("said %q, and added nothing", output)
	}
}
