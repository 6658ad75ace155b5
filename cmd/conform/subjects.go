package main

import (
	"errors"
	"slices"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/subject"
)

type selfCommand struct {
	UDP bool `name:"udp" help:"Use real loopback sockets and real time in place of the simulated network."`
	judging
}

func (c *selfCommand) Run(s *session) error {
	words := []string{"self"}
	if c.UDP {
		words = append(words, "--udp")
	}
	return c.judge(s, words, s.suite.Scenarios(), func() (run.Subjects, error) {
		if c.UDP {
			relay, err := subject.BuiltIn(s.ctx, false)
			return run.Subjects{Relay: relay, Client: subject.BuiltInGame()}, err
		}
		return run.Subjects{Relay: subject.Simulated(subject.Simulation{Seed: *c.Seed}), Client: subject.SimulatedGame(subject.GameSimulation{})}, nil
	})
}

const defaultWait = 8 * time.Second

type relayCommand struct {
	Host       string        `arg:"" optional:"" help:"A running relay: HOST, HOST:PORT, [IPV6]:PORT, or a ws:// or wss:// URL. It is never flooded."`
	Exec       string        `placeholder:"COMMAND" help:"A shell command that starts the relay on 127.0.0.1 and {port}. conform runs several copies, and stops them all."`
	OneAddress bool          `help:"Send from one address, as to a relay on another host."`
	Wait       time.Duration `default:"${wait}" help:"How long the relay may take to give its first answer."`
	judging
}

func (c *relayCommand) Validate() error {
	if (c.Host == "") == (c.Exec == "") {
		return errors.New("give either a running relay's HOST[:PORT] or --exec 'COMMAND {port}'")
	}
	return c.judging.Validate()
}

func (c *relayCommand) Run(s *session) error {
	words, open, target := []string{"relay", c.Host}, subject.Running, c.Host
	if c.Exec != "" {
		words, open, target = []string{"relay", "--exec", c.Exec}, subject.Exec, c.Exec
	}
	if c.OneAddress {
		words = append(words, "--one-address")
	}
	if c.Wait != defaultWait {
		words = append(words, "--wait", c.Wait.String())
	}
	return c.judge(s, words, s.scenariosOf(catalog.Relay), func() (run.Subjects, error) {
		relay, err := open(s.ctx, target, subject.Options{Wait: c.Wait, OneAddress: c.OneAddress})
		return run.Subjects{Relay: relay}, err
	})
}

func (s *session) scenariosOf(judged catalog.Subject) []*catalog.Scenario {
	return slices.DeleteFunc(s.suite.Scenarios(), func(s *catalog.Scenario) bool { return s.Rule.Subject != judged })
}
