package runner

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// resumeProcess stands in for ResumeThread, whose handle os/exec does not give out.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// group is a job object. It holds a program and all its descendants, and kills
// them when its handle is closed, even by lode's death.
type group struct {
	leader uint32
	job    windows.Handle
}

// jobAccounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Times are in units of 100 ns.
type jobAccounting struct {
	userTime, kernelTime int64
	_                    [2]int64
	_                    [2]uint32
	activeProcesses      uint32
	_                    uint32
}

// startGroup also returns when the program began.
func startGroup(cmd *exec.Cmd) (*group, time.Time, error) {
	began := time.Now()
	g, err := startJob(cmd)
	return g, began, err
}

func startJob(cmd *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	// Suspended, it cannot start a child before it is in the job. A new process group ignores Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		g.release()
		return nil, err
	}
	g.leader = uint32(cmd.Process.Pid)
	if err := g.adoptLeader(); err != nil {
		g.release()
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Process.Release())
	}
	return g, nil
}

func (g *group) adoptLeader() error {
	var pinner runtime.Pinner // the address is passed as an integer
	defer pinner.Unpin()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	pinner.Pin(&limits)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, g.leader)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g *group) release() { _ = windows.CloseHandle(g.job) }

func (g *group) terminate() {
	if windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, g.leader) != nil {
		g.kill() // with no console there is no gentler way
	}
}

func (g *group) kill() { _ = windows.TerminateJobObject(g.job, 1) }

func (g *group) alive() bool {
	return queryJob[jobAccounting](g.job, windows.JobObjectBasicAccountingInformation).activeProcesses > 0
}

// sampleMemory is never due, because the job keeps the peak.
func (g *group) sampleMemory(time.Duration) <-chan time.Time { return nil }

func (g *group) usage(*os.ProcessState) (cpu time.Duration, peakBytes int64) {
	times := queryJob[jobAccounting](g.job, windows.JobObjectBasicAccountingInformation)
	limits := queryJob[windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION](g.job, windows.JobObjectExtendedLimitInformation)
	return time.Duration(times.userTime+times.kernelTime) * 100, int64(limits.PeakProcessMemoryUsed)
}

// queryJob returns one class of information about a job, or zeros.
func queryJob[T any](job windows.Handle, class int32) T {
	var pinner runtime.Pinner // the address is passed as an integer
	defer pinner.Unpin()
	information := new(T)
	pinner.Pin(information)
	_ = windows.QueryInformationJobObject(job, class, uintptr(unsafe.Pointer(information)), uint32(unsafe.Sizeof(*information)), nil)
	return *information
}

// close waits for the end of the output, which follows the end of the job unless
// a process outside it was handed the pipe.
func (p *pipe) close() {
	select {
	case <-p.done:
	case <-time.After(killWait):
	}
	_ = p.readEnd.Close() // cancels a read in progress
	<-p.done
}

// enlarge does nothing, as a pipe's size cannot be changed here.
func enlarge(*os.File) {}
