package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"example.com/coopspec/conformance/load"
	"example.com/coopspec/conformance/subject"
)

type loadCommand struct {
	Exec      string        `required:"" placeholder:"COMMAND" help:"A shell command that starts the relay on 127.0.0.1 and {port}."`
	Rooms     int           `default:"100" help:"Rooms, each from a network of its own."`
	Members   int           `default:"8" help:"Players in each room."`
	Bytes     int           `default:"100" help:"Payload of each DATA."`
	Rate      int           `default:"8000" help:"DATAs a second from all players together, each for everyone in its room."`
	For       time.Duration `default:"5s" help:"How long to measure."`
	Flood     load.Flood    `default:"none" enum:"none,garbage,connects,token,repeats" help:"Flood the relay meanwhile, and have a player rejoin each second: ${enum}."`
	FloodRate int           `default:"50000" help:"Datagrams a second of the flood."`
	Churn     float64       `default:"0" help:"Changes a second: players rejoin or are replaced, and rooms end and begin."`
	Wait      time.Duration `default:"${wait}" help:"How long the relay may take to give its first answer."`
}

func (c *loadCommand) plan() load.Plan {
	return load.Plan{
		Rooms: c.Rooms, Members: c.Members, Bytes: c.Bytes, Rate: c.Rate, Length: c.For,
		Flood: c.Flood, FloodRate: c.FloodRate, Churn: c.Churn,
	}
}

func (c *loadCommand) Validate() error { return c.plan().Validate() }

func (c *loadCommand) Run(s *session) error {
	if err := load.Supported(); err != nil {
		return err
	}
	relay, err := subject.ExecSingle(s.ctx, c.Exec, subject.Options{Wait: c.Wait})
	if err != nil {
		return err
	}
	defer relay.Stop()

	progress := func(string) {}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		progress = func(doing string) { fmt.Fprint(os.Stderr, "\r\x1b[K", doing) }
	}
	result, err := load.Run(s.ctx, relay, c.plan(), progress)
	progress("")
	if err == nil {
		result.Write(os.Stdout)
	}
	return err
}
