package subject

import (
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	return cmd
}

// family is a job, which Windows ends with all its processes when the last handle to it closes.
type family struct {
	job windows.Handle
}

// joinJob puts conform itself into a job, so that a process started before it joins its own job cannot escape either.
var joinJob = sync.OnceValue(func() error {
	_, err := newJob(windows.CurrentProcess())
	return err
})

func newJob(first windows.Handle) (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, first)
	}
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return job, err
}

func startFamily(cmd *exec.Cmd) (f family, err error) {
	if err := joinJob(); err != nil {
		return f, err
	}
	if err := cmd.Start(); err != nil {
		return f, err
	}
	if held := cmd.Process.WithHandle(func(process uintptr) { f.job, err = newJob(windows.Handle(process)) }); held != nil {
		err = held
	}
	if err != nil {
		_ = cmd.Process.Kill()
	}
	return f, err
}

// terminate ends the job at once: Windows has no signal that asks.
func (f family) terminate() { _ = windows.TerminateJobObject(f.job, 1) }

func (f family) kill() { _ = windows.CloseHandle(f.job) }
