package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/temporal"
	"github.com/lode/lode/internal/ledger"
)

const (
	followInterval = 250 * time.Millisecond
	// workerInterval is longer than a waiting worker takes to notice a new run.
	workerInterval = 2 * time.Second
)

// heartbeat is twice a lease, so that a dead worker's trial is free by the time that Temporal hands it on. Tests shorten it.
var heartbeat = time.Minute

// remote is one call of `lode run --temporal`.
type remote struct {
	*tuning
	client *temporal.Client
	shown  *progress
}

// runRemotely starts the study on Temporal, or attaches to its run, and follows that.
func (t *tuning) runRemotely(ctx context.Context) (err error) {
	r := &remote{tuning: t, shown: &progress{out: t.out, file: t.file, budget: t.budget}}
	if r.client, err = temporal.NewClient(t.temporal, r.shown.Notice); err != nil {
		return err
	}
	defer r.client.Close()
	run, err := r.client.Find(ctx, t.file.Name)
	if err != nil {
		return err
	} else if run != nil {
		return r.attach(ctx, run)
	}
	return t.to.withBegun(ctx, t.file, &t.command, func(opened *study.Study) error { return r.start(ctx, opened) })
}

// plan returns what the flags and the study file ask for.
func (r *remote) plan() temporal.Plan {
	return temporal.Plan{
		Name: r.file.Name, Lanes: r.workers, Budget: r.budget, Confirm: r.file.Confirm,
		Timeout: r.command.Timeout, Seed: r.file.Seed, Policy: r.to.policy, Given: r.file.Options.Given, Heartbeat: heartbeat,
	}
}

func (r *remote) start(ctx context.Context, opened *study.Study) error {
	follower, progress, err := r.open(ctx, opened)
	if err != nil {
		return err
	}
	plan := r.plan()
	plan.Digest, plan.FailedBefore = digestOf(r.file), progress.Failed
	if plan.Database, err = opened.Locate(ctx); err != nil {
		return err
	}
	run, err := r.client.Start(ctx, plan)
	if err != nil {
		return err
	}
	if run.Plan.Digest != plan.Digest || !run.Plan.Database.Is(plan.Database) {
		return invalid(r.file.Path, "another study named %q has just been started at %s", plan.Name, r.client.Address)
	}
	r.shown.Notice(fmt.Sprintf("started %q on Temporal, with %s in flight", plan.Name, counted(run.Plan.Lanes, "trial")))
	return r.follow(ctx, run, opened, follower)
}

func (r *remote) attach(ctx context.Context, run *temporal.Run) error {
	asked, plan := r.plan(), run.Plan
	for _, flag := range []struct {
		name    string
		differs bool
	}{
		{"fresh", r.to.fresh}, {"workers", asked.Lanes != plan.Lanes}, {"budget", asked.Budget != plan.Budget},
		{"timeout", asked.Timeout != plan.Timeout}, {"policy", asked.Policy != plan.Policy}, {"given", !maps.Equal(asked.Given, plan.Given)},
		{"seed", plan.Seed == nil || r.to.seed != *plan.Seed},
	} {
		if flag.differs && r.to.flags.Changed(flag.name) {
			return invalid("--"+flag.name, "the study is running, and keeps the flags that it was started with; leave this out to attach, or first stop it: %s", r.advice("cancel"))
		}
	}
	r.budget, r.shown.budget = plan.Budget, plan.Budget
	return r.to.withPlanned(ctx, r.file, plan, func(opened *study.Study) error {
		r.shown.Notice(fmt.Sprintf("attached to %q on Temporal, with %s in flight", plan.Name, counted(plan.Lanes, "trial")))
		follower, _, err := r.open(ctx, opened)
		if err != nil {
			return err
		}
		return r.follow(ctx, run, opened, follower)
	})
}

func (r *remote) open(ctx context.Context, opened *study.Study) (*schedule.Follower, ledger.Progress, error) {
	if err := showWarnings(ctx, r.out, opened); err != nil {
		return nil, ledger.Progress{}, err
	}
	r.shown.broken = opened.Broken
	return schedule.Follow(ctx, opened, r.shown)
}

// follow shows the run's progress, and what came of it. The run goes on without it.
func (r *remote) follow(ctx context.Context, run *temporal.Run, opened *study.Study, follower *schedule.Follower) error {
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	go r.watchWorkers(waiting, run)
	var why string
	ended := make(chan error, 1)
	go func() {
		var err error
		why, err = run.Wait(waiting)
		ended <- err
	}()
	for ticks := time.Tick(followInterval); ; {
		var failure error
		over := false
		select {
		case failure = <-ended:
			over = true
		case <-ticks:
		}
		if err := follower.CatchUp(ctx); err != nil || ctx.Err() != nil {
			r.shown.close()
			r.out.notice("the study goes on; run again to attach, or stop it: " + r.advice("cancel"))
			return cmp.Or(ctx.Err(), err)
		}
		if !over {
			continue
		}
		stopWaiting()
		if r.shown.close(); failure != nil {
			return failure
		}
		return r.conclude(ctx, opened, r.shown.now, why)
	}
}

// watchWorkers says so whenever the run comes to have no worker.
func (r *remote) watchWorkers(ctx context.Context, run *temporal.Run) {
	for had, ticks := true, time.Tick(workerInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if has, err := run.HasWorker(ctx); err == nil && has != had {
			if had = has; !has {
				r.shown.Notice("waiting for a worker: " + r.advice("worker"))
			}
		}
	}
}

func (r *remote) advice(command string) string {
	return commandLine(command, r.file.Path, "--temporal", r.client.Address)
}
