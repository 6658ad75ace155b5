package subject

import (
	"context"
	"io"
	"os/exec"
	"sync"
	"time"
)

// stopTime is how long a process that was asked to stop may take.
const stopTime = time.Second

// process is a shell command with everything that it starts. None of it outlives conform.
type process struct {
	cmd     *exec.Cmd
	running context.Context // ends when the command has
	stop    func()
}

func startProcess(line string, output io.Writer) (*process, error) {
	cmd := shellCommand(line)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = stopTime // something that it started may hold the output open
	family, err := startFamily(cmd)
	if err != nil {
		return nil, err
	}
	running, ended := context.WithCancel(context.Background())
	go func() {
		defer ended()
		_ = cmd.Wait() // cmd.ProcessState tells how
	}()
	return &process{cmd: cmd, running: running, stop: sync.OnceFunc(func() {
		family.terminate()
		select {
		case <-running.Done():
		case <-time.After(stopTime):
		}
		family.kill()
		_ = cmd.Process.Kill() // in case it has left its family; fails if it has ended
		<-running.Done()
	})}, nil
}
