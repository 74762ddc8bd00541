//go:build slow

package store

import (
	"strings"
	"testing"
	"time"

	"github.com/lode/lode/internal/app/servertest"
)

func TestSlowThroughPgBouncer(t *testing.T) {
	t.Parallel()
	server := servertest.StartPostgres(t)
	pooler := server.StartPgBouncer(t)
	runSuite(t, func(t testing.TB) string {
		return strings.Replace(server.NewPlace(t), server.Address, pooler.Address, 1)
	})
}

func TestSlowPromotionGivesEachLeaseItsGrace(t *testing.T) {
	t.Parallel()
	const leaseTime, grace = time.Second, 2 * time.Second
	primary := servertest.StartPostgres(t)
	standby := primary.StartStandby(t)
	place := primary.NewPlace(t)
	worker, other, study := twoStores(t, strings.Replace(place, primary.Address, primary.Address+","+standby.Address, 1))
	worker.LeaseTime, other.backend.(*postgres).grace = leaseTime, grace
	time.Sleep(grace) // The standby has been up for longer than that.
	living := start(t, worker, study, 0)
	start(t, worker, study, 1)
	standby.Await(t, primary)

	reader := mustOpen(t, strings.Replace(place, primary.Address, standby.Address, 1))
	if dump, err := reader.Dump(t.Context(), "a"); err != nil || dump.Trials != 2 {
		t.Errorf("the standby gave %d trials: %v", dump.Trials, err)
	}
	_, err := reader.LockProposals(t.Context(), study)
	wantError(t, err, "target_session_attrs=read-write")

	primary.Crash()
	time.Sleep(leaseTime)
	standby.Promote(t)
	claimNothing(t, other, study, 2)
	check(t, living.Finish(t.Context(), completed, Output{}))
	time.Sleep(grace)
	if lease := claim(t, other, study); lease.Trial.Number != 1 {
		t.Errorf("claimed %+v", lease.Trial)
	}
}
