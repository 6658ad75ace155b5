package wiresteps

import (
	"errors"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// poses is a receiver of one member's poses, with a clock of its own.
type poses struct {
	freshness message.Freshness
	now       node.Time
	session   wire.Session
	fate      message.PoseFate // of the last pose
}

func (p *poses) define(sc *godog.ScenarioContext) {
	steps.Define(sc, `a member's pose with the counter (\d+) was taken`, func(counter uint32) error {
		p.arrives(0, counter)
		return p.fateIs(string(message.PoseTakenAnew))
	})
	steps.Define(sc, `that member's number passes to another session`, func() { p.session++ })
	steps.Define(sc, `(\d+) ms later a pose with the counter (\d+) arrives`, p.arrives)
	steps.Define(sc, `the POS `+quoted+` arrives`, p.bytesArrive)
	steps.Define(sc, `that pose is (dropped|taken|taken anew)`, p.fateIs)
}

func (p *poses) arrives(milliseconds int, counter uint32) {
	p.now = p.now.Add(time.Duration(milliseconds) * time.Millisecond)
	p.fate = p.freshness.Judge(p.now, p.session, message.PoseCounter(counter))
}

func (p *poses) bytesArrive(text string) error {
	body, err := parseBytes(text)
	if err != nil {
		return err
	}
	pose, err := message.ParsePose(body)
	if err != nil {
		return answer{err: err}.is(accepted)
	}
	p.arrives(0, uint32(pose.Counter))
	return nil
}

func (p *poses) fateIs(want string) error {
	if p.fate == "" {
		return errors.New("no pose arrived in this scenario")
	}
	return same("a pose that is "+want, "a pose that is "+string(p.fate))
}
