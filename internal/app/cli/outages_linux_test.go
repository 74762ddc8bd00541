//go:build slow

package cli

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/lode/lode/internal/app/servertest"
)

var outageHeartbeat = flag.Duration("heartbeat", 3*time.Second, "how long a silent worker keeps its trial, and so how long Temporal is away")

// The outages mostly wait, so all run at once, however few the cores.
func TestSlowOutages(t *testing.T) {
	var group sync.WaitGroup
	for name, test := range map[string]func(*testing.T){
		"read-only": testReadOnlyForEightSeconds, "promotion": testLatePromotion, "lagging standby": testLaggingStandby,
		"PgBouncer": testPgBouncer, "Temporal away": testTemporalAway, "credentials": testExpiredCredentials,
		"Ctrl-C with no database": testCtrlCWithNoDatabase, "Ctrl-C with no Temporal": testCtrlCWithNoTemporal,
	} {
		group.Go(func() { t.Run(name, test) })
	}
	group.Wait()
}

func testReadOnlyForEightSeconds(t *testing.T) {
	server := servertest.StartPostgres(t)
	s := newSite(t, server.NewPlace(t))
	run := s.start("run", "--budget", "4", "--workers", "2")
	s.awaitAttempts(2)
	server.RefuseWrites(t, true)
	s.release()
	run.await("waiting for the database")
	time.Sleep(8 * time.Second)
	server.RefuseWrites(t, false)
	run.succeed("the database is back")
	s.check(4, 4)
}

func withStandby(place string, primary, standby *servertest.Postgres) string {
	return strings.Replace(place, primary.Address, primary.Address+","+standby.Address, 1)
}

// One run is stopped across the promotion, so that the other is sure to be back first.
func testLatePromotion(t *testing.T) {
	primary := servertest.StartPostgres(t)
	standby := primary.StartStandby(t)
	s := newSite(t, withStandby(primary.NewPlace(t), primary, standby))
	late := s.start("run", "--budget", "2")
	s.awaitAttempts(1)
	eager := s.start("run", "--budget", "2", "--workers", "2")
	s.awaitAttempts(2)
	standby.Await(t, primary)
	primary.Crash()
	time.Sleep(36 * time.Second)
	check(t, late.Process.Signal(syscall.SIGSTOP))
	standby.Promote(t)
	eager.await("the database is back")
	time.Sleep(2 * time.Second)
	check(t, late.Process.Signal(syscall.SIGCONT))
	s.release()
	late.succeed("the database is back")
	eager.succeed()
	s.check(2, 2)
}

func testLaggingStandby(t *testing.T) {
	primary := servertest.StartPostgres(t)
	standby := primary.StartStandby(t)
	s := newSite(t, withStandby(primary.NewPlace(t), primary, standby))
	s.start("run", "--budget", "0").succeed()
	standby.Await(t, primary)
	standby.Crash()
	run := s.start("run", "--budget", "5", "--workers", "3")
	s.awaitAttempts(3)
	primary.Crash()
	standby.Start()
	standby.Promote(t)
	s.release()
	run.succeed("the database has lost its latest changes")
	s.check(5, 8)
}

func testPgBouncer(t *testing.T) {
	server := servertest.StartPostgres(t)
	pooler := server.StartPgBouncer(t)
	place := strings.Replace(server.NewPlace(t), server.Address, pooler.Address, 1)
	// Another schema shares the pooler's two connections.
	s, neighbor := newSite(t, place), newSite(t, strings.Replace(server.NewPlace(t), server.Address, pooler.Address, 1))
	runs := []process{s.start("run", "--budget", "30", "--workers", "2"), s.start("run", "--budget", "30", "--workers", "2")}
	s.awaitAttempts(4)
	pooler.Crash()
	s.release()
	runs[0].await("waiting for the database")
	pooler.Start()
	neighbor.release()
	for _, run := range append(runs, neighbor.start("run", "--budget", "20")) {
		run.succeed()
	}
	s.check(30, 30)
	neighbor.check(20, 20)
}

func testTemporalAway(t *testing.T) {
	server := servertest.StartTemporal(t)
	s := newSite(t, "study.db", "LODE_TEST_HEARTBEAT="+outageHeartbeat.String())
	all := []process{s.start("run", "--temporal", server.Address, "--budget", "4", "--workers", "2"), s.start("worker", "--temporal", server.Address, "--workers", "4")}
	s.awaitAttempts(2)
	server.Crash()
	time.Sleep(*outageHeartbeat)
	for _, p := range all {
		p.await("waiting for the Temporal server")
	}
	server.Start()
	for _, p := range all {
		p.await("reached Temporal")
	}
	// Each lane has had its evaluation repeated, and has asked for another trial, by the time that it sleeps.
	s.await("both lanes sleep, or a third trial starts", func() bool {
		time.Sleep(time.Second)
		return s.attempts() > 2 || sleepingLanes(t, server.Address) == 2
	})
	if s.attempts() != 2 {
		t.Errorf("%d trials are in flight", s.attempts())
	}
	s.release()
	for _, p := range all {
		p.succeed()
	}
	s.check(4, 4)
}

func testExpiredCredentials(t *testing.T) {
	gate := servertest.StartTemporal(t).Guard(t, "first")
	s := newSite(t, "study.db", "TEMPORAL_CONFIG_FILE=temporal.toml", "LODE_TEST_HEARTBEAT=6s")
	setKey := func(key string) {
		s.write("temporal.toml", fmt.Sprintf("[profile.default]\napi_key = %q\ntls.disabled = true\n", key))
	}
	setKey("wrong")
	if refused := s.start("worker", "--temporal", gate.Address); refused.Wait() == nil || !strings.Contains(refused.output(), "refuses the credentials") {
		t.Errorf("with a wrong key: %s", refused.output())
	}
	setKey("first")
	idle := newSite(t, "study.db", "TEMPORAL_CONFIG_FILE="+s.path("temporal.toml"))
	idle.write("study.yaml", heldStudy+"name: unstarted\n")
	waiting := idle.start("worker", "--temporal", gate.Address)
	waiting.await("waiting for the study to start")
	all := []process{s.start("run", "--temporal", gate.Address, "--budget", "2"), s.start("worker", "--temporal", gate.Address)}
	s.awaitAttempts(1)
	gate.Expect("second")
	for _, p := range append(all, waiting) {
		p.await("refuses the credentials")
	}
	setKey("second")
	for _, p := range append(all, waiting) {
		p.await("reached Temporal")
	}
	s.release()
	for _, p := range all {
		p.succeed()
	}
	s.check(2, 2)
}

// A command that waited for its server would take ten seconds, or an hour. With -v this logs what each took.
func testCtrlCWithNoDatabase(t *testing.T) {
	server, temporal := servertest.StartPostgres(t), servertest.StartTemporal(t)
	for _, outage := range []string{"paused", "crashed"} {
		s, fleet := newSite(t, server.NewPlace(t)), newSite(t, server.NewPlace(t))
		fleet.write("study.yaml", heldStudy+"name: "+outage+"\n")
		busy := s.start("run", "--budget", "2")
		s.awaitAttempts(1)
		finished := s.start("run", "--budget", "2")
		s.awaitAttempts(2)
		idle := s.start("run", "--budget", "2")
		idle.await("waiting for the trials that other processes")
		listen := servertest.FreeAddress(t)
		serve := s.startLine("serve", "--listen", listen)
		serve.await("Serving")
		following, worker := fleet.start("run", "--temporal", temporal.Address), fleet.start("worker", "--temporal", temporal.Address)
		fleet.awaitAttempts(1)

		once := map[string]process{"idle run": idle, "serve": serve, "run --temporal": following}
		resume := func() {}
		if outage == "paused" {
			resume = server.Pause()
		} else {
			server.Crash()
		}
		go func() {
			if answer, err := http.Get("http://" + listen + "/v1/studies"); err == nil {
				_ = answer.Body.Close() // The request only keeps the server busy.
			}
		}()
		s.write("release-1", "")
		finished.await("waiting for the database")
		if outage == "paused" { // Otherwise they fail at once.
			once["starting run"], once["ask"] = s.start("run"), s.start("ask")
			s.await("both connect", func() bool { return once["starting run"].hasSocket() && once["ask"].hasSocket() })
		}
		for name, p := range once {
			t.Logf("%s, %s: %v", outage, name, p.interrupt(exitInterrupted))
		}
		for name, p := range map[string]process{"busy run": busy, "run with a result": finished, "worker": worker} {
			status := exitInterrupted
			if p.Cmd == finished.Cmd {
				status = exitFailure
			}
			check(t, p.Process.Signal(os.Interrupt))
			p.await("press Ctrl-C again")
			t.Logf("%s, %s, second Ctrl-C: %v", outage, name, p.interrupt(status))
		}
		if !strings.Contains(finished.output(), "trial 1 ended with map[") {
			t.Errorf("the result is not shown: %s", finished.output())
		}
		resume()
	}
}

func testCtrlCWithNoTemporal(t *testing.T) {
	server := servertest.StartTemporal(t)
	s := newSite(t, "study.db")
	run := s.start("run", "--temporal", server.Address, "--workers", "2")
	busy := s.start("worker", "--temporal", server.Address)
	s.awaitAttempts(1)
	draining := s.start("worker", "--temporal", server.Address)
	s.awaitAttempts(2)
	idle := s.start("worker", "--temporal", server.Address)
	idle.await("working on")
	server.Pause()
	for _, p := range []process{busy, draining} {
		check(t, p.Process.Signal(os.Interrupt))
		p.await("press Ctrl-C again")
	}
	for name, p := range map[string]process{"run": run, "idle worker": idle, "busy worker, second Ctrl-C": busy} {
		t.Logf("%s: %v", name, p.interrupt(exitInterrupted))
	}
	s.release()
	if err := draining.waitAtMost(8 * time.Second); draining.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("after its trial: %v: %s", err, draining.output())
	}
	listing := s.start("trials")
	if listing.succeed("pending"); strings.Count(listing.output(), "complete") != 1 {
		t.Errorf("the drained worker's result is not stored: %s", listing.output())
	}
}
