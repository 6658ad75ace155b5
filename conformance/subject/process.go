package subject

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"sync"
	"time"
)

// stopTime is how long a process that was asked to stop may take, unless it is a game.
const stopTime = time.Second

// launch says how to start a process.
type launch struct {
	line           string
	environment    []string // nil for conform's own
	stdin          io.Reader
	stdout, stderr io.Writer
	stopTime       time.Duration
}

// process is a shell command with everything that it starts. None of it outlives conform.
type process struct {
	cmd     *exec.Cmd
	running context.Context // ends when the command has
	stop    func()
	kill    func()
}

func (l launch) start() (*process, error) {
	cmd := shellCommand(l.line)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = l.environment, l.stdin, l.stdout, l.stderr
	cmd.WaitDelay = l.stopTime // something that it started may hold the output open
	family, err := startFamily(cmd)
	if err != nil {
		return nil, err
	}
	running, ended := context.WithCancel(context.Background())
	go func() {
		defer ended()
		_ = cmd.Wait() // cmd.ProcessState tells how
	}()
	kill := sync.OnceFunc(func() {
		family.kill()
		_ = cmd.Process.Kill() // in case it has left its family; fails if it has ended
		<-running.Done()
	})
	return &process{cmd: cmd, running: running, kill: kill, stop: sync.OnceFunc(func() {
		family.terminate()
		select {
		case <-running.Done():
		case <-time.After(l.stopTime):
		}
		kill()
	})}, nil
}

// ended returns how the command has ended, with the last that it printed, or nil.
func (p *process) ended(printed *output) error {
	if p.running.Err() == nil {
		return nil
	}
	return errors.New(p.cmd.ProcessState.String() + ". " + printed.LastOutput())
}
