package pool

import (
	"maps"
	"slices"
)

// MaxJoins is how many joins of one pool a game remembers.
const MaxJoins = 8

// Join is one time that a game entered a pool.
type Join struct {
	Count Amount `json:"count"` // what the game held
	Seen  Shares `json:"seen"`  // of all keys, counted or not, just before
	First bool   `json:"first"` // the game had no record in the pool
}

// Claim returns the base that makes a pool of these shares hold the join's count. No base can do that for a pool in
// debt: there a first join pays its count in as a gain, and a later one does nothing.
// Rule pool.claim. Rule pool.debt-join.
func (j Join) Claim(counted Shares, limit Amount) (base, payment Amount) {
	switch value := counted.Value(limit); {
	case value >= 0:
		return bounded(j.Count - (value - counted.Highest())), 0
	case j.First:
		return -Max, bounded(j.Count)
	}
	return -Max, 0
}

// Memory is what a game needs to work out its record of one pool again. None of it is ever sent.
type Memory struct {
	Joins     []Join `json:"joins"`      // oldest first
	LeastBase Amount `json:"least_base"` // stands for the joins that are not remembered
	Payment   Amount `json:"payment"`    // the part of the record's gains that paid debts
	Moves     Moves  `json:"moves"`
}

// Clone returns a memory that does not change with m.
func (m Memory) Clone() Memory {
	m.Joins, m.Moves = slices.Clone(m.Joins), maps.Clone(m.Moves)
	return m
}

func (p *Pool) claim(j Join, trust Trust) (base, payment Amount) {
	return j.Claim(p.Moves.counted(j.Seen, trust), p.limit)
}

// claimed returns the own share as if each join had counted the keys that count now. Rule pool.claim-again.
func (p *Pool) claimed(own Share, trust Trust) (_ Share, payments Amount) {
	own.Base = p.LeastBase
	for _, j := range p.Joins {
		base, payment := p.claim(j, trust)
		own.Base, payments = max(own.Base, base), payments+payment
	}
	own.Gains = bounded(max(own.Gains-p.Payment, 0) + payments)
	return own, payments
}

// remember keeps the first join and the latest. One that is dropped keeps the claim that it has now.
// Rule pool.nine-saves. Rule pool.ninth-join.
func (p *Pool) remember(j Join, trust Trust) {
	if len(p.Joins) == MaxJoins {
		frozen, _ := p.claim(p.Joins[1], trust)
		p.LeastBase, p.Joins = max(p.LeastBase, frozen), slices.Delete(p.Joins, 1, 2)
	}
	p.Joins = append(p.Joins, j)
}

// ClaimAgain returns the own share after the keys that count have changed, and whether it must be signed.
// Rule pool.claim-again. Rule pool.removal.
func (p *Pool) ClaimAgain(r Room) (Share, bool) {
	held, has := r.Stored.Of(r.Own)
	if !has || len(p.Joins) == 0 {
		return held, false
	}
	own, payments := p.claimed(held, r.Trust)
	if own != held {
		p.Payment = payments
	}
	return own, own != held
}
