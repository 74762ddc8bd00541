package runner

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/lode/lode"
)

const (
	wallSeconds = "wall_seconds"
	// defaultGrace is the time between asking processes to end and killing them.
	defaultGrace = 5 * time.Second
	// linger is the time that a filter such as tee gets, after the program's exit, to pass on its output.
	linger = 250 * time.Millisecond
	// killWait bounds the wait for a killed process, which may be stuck in the kernel or belong to another user.
	killWait = 5 * time.Second
)

// ending is how a program's run ended.
type ending struct {
	interrupted, timedOut bool
	exit                  error
	measured              lode.Results
}

// execute runs cmd in a group of its own, and returns when that group is gone and
// its output has been written. An error means that it did not start.
func (c Command) execute(ctx context.Context, cmd *exec.Cmd, stdout, stderr io.Writer) (ending, error) {
	// Linux sends its parent-death signal when the starting thread ends, so that thread must last. It is also the tracer.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	output, err := openPipe(stdout)
	if err != nil {
		return ending{}, err
	}
	defer output.close()
	errorOutput, err := openPipe(stderr)
	if err != nil {
		_ = output.writeEnd.Close()
		return ending{}, err
	}
	defer errorOutput.close()

	cmd.Stdout, cmd.Stderr = output.writeEnd, errorOutput.writeEnd
	group, started, err := startGroup(cmd)
	_, _ = output.writeEnd.Close(), errorOutput.writeEnd.Close()
	if err != nil {
		return ending{}, err
	}
	defer group.release()

	var wall time.Duration
	exited := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		wall = time.Since(started)
		exited <- err
	}()
	end := c.watch(ctx, exited, group, started)
	watched := time.Since(started)
	if !end.interrupted && !end.timedOut {
		select {
		case <-output.done:
		case <-time.After(linger):
		}
	}
	if !end.interrupted && !end.timedOut && end.exit == nil {
		end.measured = measure(cmd, group, wall)
	}
	group.end(cmp.Or(c.grace, defaultGrace))
	if end.interrupted {
		select {
		case <-exited:
			end.measured = measure(cmd, group, watched)
		case <-time.After(linger): // It is stuck in the kernel.
		}
	}
	return end, nil
}

// measure returns what a program that has exited took.
func measure(cmd *exec.Cmd, group *group, wall time.Duration) lode.Results {
	cpu, peakBytes := group.usage(cmd.ProcessState)
	return lode.Results{wallSeconds: wall.Seconds(), "cpu_seconds": cpu.Seconds(), "max_rss_mb": float64(peakBytes) / (1 << 20)}
}

// watch waits for the program's exit, the time-out or the end of ctx.
func (c Command) watch(ctx context.Context, exited <-chan error, group *group, started time.Time) ending {
	var timeout <-chan time.Time
	if c.Timeout > 0 {
		timeout = time.After(c.Timeout)
	}
	for {
		select {
		case err := <-exited:
			return ending{exit: err}
		case <-timeout:
			return ending{timedOut: true}
		case <-ctx.Done():
			return ending{interrupted: true}
		case <-group.sampleMemory(time.Since(started)):
		}
	}
}

// end asks the group's processes to stop, and kills those that outlast the grace period.
func (g *group) end(grace time.Duration) {
	if !g.alive() {
		return
	}
	g.terminate()
	poll(grace, func() bool { return !g.alive() })
	poll(killWait, func() bool {
		g.kill() // again each time, in case one forked meanwhile
		return !g.alive()
	})
}

func poll(limit time.Duration, done func() bool) {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done() && time.Now().Before(deadline); pause = min(2*pause, 50*time.Millisecond) {
		time.Sleep(pause)
	}
}

// pipe copies one of a program's output streams to a writer that cannot fail.
type pipe struct {
	readEnd, writeEnd *os.File
	sink              io.Writer
	// done is closed when the copying stops: unless interrupted, when no process holds the write end.
	done chan struct{}
}

func openPipe(sink io.Writer) (*pipe, error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	enlarge(readEnd)
	p := &pipe{readEnd: readEnd, writeEnd: writeEnd, sink: sink, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		_, _ = io.Copy(sink, readEnd)
	}()
	return p, nil
}
