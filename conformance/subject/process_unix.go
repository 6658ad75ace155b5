//go:build unix

package subject

import (
	"io"
	"os/exec"
	"syscall"
)

func shellCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// family is a process group. Its leader is a guard that kills the group when its input ends, which the system sees to
// even if conform is killed.
type family struct {
	guard *exec.Cmd
	leash io.Closer
}

func startFamily(cmd *exec.Cmd) (family, error) {
	guard := shellCommand(`trap '' TERM; echo; read -r line; kill -KILL 0`)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := guard.StdinPipe()
	if err != nil {
		return family{}, err
	}
	ready, err := guard.StdoutPipe()
	if err != nil {
		return family{}, err
	}
	if err := guard.Start(); err != nil {
		return family{}, err
	}
	f := family{guard, leash}
	if _, err = ready.Read(make([]byte, 1)); err == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
		err = cmd.Start()
	}
	if err != nil {
		f.kill()
	}
	return f, err
}

func (f family) terminate() { _ = syscall.Kill(-f.guard.Process.Pid, syscall.SIGTERM) }

func (f family) kill() {
	_ = f.leash.Close()
	_ = f.guard.Wait() // it ends by its own signal
}
