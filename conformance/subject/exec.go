package subject

import (
	"context"
	"fmt"
	"net/netip"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/node/udp"
)

const portPlaceholder = "{port}"

// Exec starts a relay from a shell command, in which {port} stands for a free UDP port of 127.0.0.1.
func Exec(ctx context.Context, command string, options Options) (*Relay, error) {
	if !strings.Contains(command, portPlaceholder) {
		return nil, fmt.Errorf("the command has no %s, so conform cannot give each copy a port; write it like 'relay --host 127.0.0.1 --port %[1]s'", portPlaceholder)
	}
	l := &launcher{command: command, options: options, starting: make(chan struct{}, runtime.NumCPU())}
	return started(ctx, command, options.OneAddress, l.start)
}

// launcher starts the copies of one command.
type launcher struct {
	command string
	options Options
	// starting lets only a few start at once, or none would answer in time.
	starting chan struct{}
	given    sync.Map // ports, since one is free again until its relay has bound it
}

func (l *launcher) start(ctx context.Context) (instance, error) {
	select {
	case l.starting <- struct{}{}:
		defer func() { <-l.starting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	address, err := l.freeAddress()
	if err != nil {
		return nil, err
	}
	c := &child{launcher: l, overUDP: overUDP{address}}
	return c, c.launch(ctx)
}

func (l *launcher) freeAddress() (netip.AddrPort, error) {
	for {
		socket, err := udp.Listen(netip.AddrPortFrom(loopback, 0))
		if err != nil {
			return netip.AddrPort{}, err
		}
		address := socket.Address()
		socket.Close()
		if _, given := l.given.LoadOrStore(address, true); !given {
			return address, nil
		}
	}
}

// child is one copy of the command.
type child struct {
	*launcher
	overUDP
	output
	process *process
}

// launch returns when the relay answers, whatever it prints.
func (c *child) launch(ctx context.Context) (err error) {
	line := strings.ReplaceAll(c.command, portPlaceholder, strconv.Itoa(int(c.address.Port())))
	if c.process, err = (launch{line: line, stdout: &c.output, stderr: &c.output, stopTime: stopTime}).start(); err != nil {
		return fmt.Errorf("the command did not start: %w", err)
	}
	waiting, cancel := context.WithTimeout(c.process.running, c.options.Wait)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	_, silence := probe(waiting, c.address)
	if silence == nil {
		return nil
	}
	ended := c.Ended()
	c.Stop()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case ended != nil:
		return fmt.Errorf("the command ended before it answered: %w", ended)
	}
	return fmt.Errorf("no answer from the command within %v (%w).\nIt must serve UDP on 127.0.0.1 at %s; if it only starts slowly, raise --wait.\n%s",
		c.options.Wait, silence, portPlaceholder, c.LastOutput())
}

func (c *child) Ended() error        { return c.process.ended(&c.output) }
func (c *child) LogsAddresses() bool { return strings.Contains(c.command, "--log-addrs") }
func (c *child) Stop()               { c.process.stop() }

func (c *child) Restart(ctx context.Context) error {
	c.Stop()
	if err := c.launch(ctx); err != nil {
		return catalog.Undecided("the relay did not start again on its port: " + err.Error())
	}
	return nil
}
