package ledger

import (
	"maps"
	"slices"
)

// Given checks a flag that the room has put into the player's save. It must have come along a chain of acceptances.
func (p *Player) Given(flag Flag) *Breach {
	for chain, i := []*Player{p}, 0; i < len(chain); i++ {
		if chain[i].opened[flag] {
			return nil
		}
		for key := range chain[i].accepted {
			if holder := p.ledger.holders[key]; holder != nil && !slices.Contains(chain, holder) {
				chain = append(chain, holder)
			}
		}
	}
	return breach(OnlyAccepted, "%s was given flag %d", p.Name, flag)
}

// Counts checks a count that the room has put into the player's save.
func (p *Player) Counts(count int) *Breach {
	if !p.joined {
		return breach(OnlyAccepted, "%s was given %d keys from a pool that the game had not joined", p.Name, count)
	}
	p.count = count
	return nil
}

// Save is what a player in the room has.
type Save struct {
	*Player
	Flags map[Flag]bool
}

// Rest checks a room in which all have accepted each other, and nothing is on its way.
func (l *Ledger) Rest(room []Save) *Breach {
	shareKnowledge(room)
	for i, s := range room {
		if b := s.checkPool(); b != nil {
			return b
		}
		for _, other := range room[:i] {
			if !maps.Equal(s.Flags, other.Flags) {
				return breach(FlagsArrive, "%s has other flags than %s", s.Name, other.Name)
			}
			if s.joined && other.joined && s.count != other.count && s.countsAs(other.Player) {
				return breach(EqualPools, "%s has %d keys and %s has %d", s.Name, s.count, other.Name, other.count)
			}
		}
	}
	return nil
}

func shareKnowledge(room []Save) {
	for _, s := range room {
		s.away, s.sawRemoval = false, false
		for _, other := range room {
			for a, held := range other.held {
				s.held[a] = max(s.held[a], held)
			}
		}
		s.rested = maps.Clone(s.held)
	}
}

func (p *Player) checkPool() *Breach {
	if !p.joined {
		if p.isAdmitted(p.key) {
			return breach(Settles, "%s is admitted and has not joined the pool", p.Name)
		}
		return nil
	}
	due := worth(p.trust().balances(p.seen())).atLeast(Range{}).atMost(exactly(Limit))
	if p.ledger.Checks++; due.Least == due.Most {
		p.ledger.Exact++
	}
	switch {
	case p.count < due.Least:
		return breach(NoKeyLost, "%s has %d keys and should have %v", p.Name, p.count, due)
	case p.count > due.Most:
		return breach(NoKeyMade, "%s has %d keys and should have %v", p.Name, p.count, due)
	}
	return nil
}

// countsAs reports whether two players count the same others.
func (p *Player) countsAs(other *Player) bool {
	mine, theirs := p.trust(), other.trust()
	return !slices.ContainsFunc(p.seen(), func(g glimpse) bool {
		return mine.counts(g.account) != theirs.counts(g.account) || mine.counts(g.account) && (!mine.certain(g) || !theirs.certain(g))
	})
}
