package subject

import (
	"context"
	"net/netip"
)

// Single is one copy of a relay's command, to be measured and not judged.
type Single struct{ child *child }

// ExecSingle starts a relay as [Exec] does, and returns once it answers.
func ExecSingle(ctx context.Context, command string, options Options) (Single, error) {
	r, err := Exec(ctx, command, options)
	if err != nil {
		return Single{}, err
	}
	return Single{r.common.(*child)}, nil
}

// Address returns where it listens.
func (s Single) Address() netip.AddrPort { return s.child.address }

// PID returns the process of the command's shell.
func (s Single) PID() int { return s.child.process.cmd.Process.Pid }

// Ended returns how it has ended by itself, or nil.
func (s Single) Ended() error { return s.child.Ended() }

// Stop ends it and all that it started.
func (s Single) Stop() { s.child.Stop() }
