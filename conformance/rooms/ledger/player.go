package ledger

import "slices"

// Player is told what one player does, and what the game shows them.
type Player struct {
	Name   string
	ledger *Ledger

	key               Key
	keys              []Key // of all starts
	accepted, removed map[Key]bool
	admitted          []Key
	opened            map[Flag]bool // by this player's own play, in any save

	pool         *pool // nil until this start has the room's rules
	held, rested map[*account]int
	own          map[*pool]*account
	joined       bool
	count        int   // of the save, while it has not joined
	carry        Range // from a reset that did not admit the player

	away, sawRemoval bool // since the last rest
}

func (p *Player) trust() trust {
	return trust{func(k Key) bool { return p.accepted[k] }, func(k Key) bool { return p.removed[k] }}
}

// Restarts begins a new start of the game, with the same save.
func (p *Player) Restarts() {
	p.Leaves()
	p.pool, p.admitted, p.carry = nil, nil, Range{}
}

// Enters says with which key the player is in the room.
func (p *Player) Enters(key Key) {
	if key != p.key {
		p.key, p.keys, p.accepted[key], p.ledger.holders[key] = key, append(p.keys, key), true, p
	}
}

// Leaves makes the count the player's own again.
func (p *Player) Leaves() { p.joined, p.away = false, true }

// LosesRoom is for a player whom the relay has forgotten. Their play goes on counting.
func (p *Player) LosesRoom() { p.away = true }

// Loads plays a save with this many keys.
func (p *Player) Loads(count int) { p.joined, p.count = false, count }

// Opens sets a flag by play.
func (p *Player) Opens(flag Flag) { p.opened[flag] = true }

// Plays finds keys, or below 0 spends them.
func (p *Player) Plays(change int) {
	if p.count += change; p.joined {
		a := p.account()
		a.found, a.spent = a.found+max(change, 0), a.spent+max(-change, 0)
		p.sign(a)
	}
}

// Lies says that the player has signed a record of their own making, which may say anything.
func (p *Player) Lies() {
	a := p.account()
	a.lied = true
	p.sign(a)
}

// Accepts adds keys to those that the player counts.
func (p *Player) Accepts(keys []Key) {
	for _, key := range keys {
		p.accepted[key] = true
	}
	p.reconsider()
}

// CatchesUp says that the game holds what one of these others held, at the last rest or later.
func (p *Player) CatchesUp(others []*Player) {
	for _, a := range p.pool.accounts {
		least := a.newest()
		for _, other := range others {
			least = min(least, other.rested[a])
		}
		if len(others) > 0 {
			p.held[a] = max(p.held[a], least)
		}
	}
}

// Joins enters the pool with the save's count.
func (p *Player) Joins() {
	a, count := p.account(), exactly(p.count)
	if p.sawRemoval && len(a.joins) == 0 { // the count may hold a removed player's keys, which a reset leaves out
		count.Least = 0
	}
	j := join{count: count, seen: p.seen()}
	if len(a.joins) == 0 && a.carried.Least == 0 {
		j.stake = count
	}
	if a.carried.Most > 0 { // a signed carry would make it a later join
		j.stake.Least = 0
	}
	a.carried, p.carry, p.joined = a.carried.atLeast(p.carry), Range{}, true
	a.join(j, p.trust())
	p.sign(a)
}

// Adopts says that the maker's rules have come into force in this game.
func (p *Player) Adopts(rules Rules) {
	for _, key := range rules.Removed {
		p.sawRemoval, p.removed[key] = p.sawRemoval || !p.removed[key], true
	}
	p.admitted = rules.Admitted
	switch next := p.ledger.poolAfter(rules.Resets); {
	case p.pool == nil || p.pool == next || p.own[next] != nil:
		p.pool = next
		p.reconsider()
	default:
		p.carryInto(next)
	}
	p.joined = p.joined && p.isAdmitted(p.key)
}

func (p *Player) isAdmitted(key Key) bool { return slices.Contains(p.admitted, key) && !p.removed[key] }

// carryInto takes along what the pool holds for the players whom a reset admits.
func (p *Player) carryInto(next *pool) {
	t := p.trust()
	t.accepts = func(key Key) bool { return p.accepted[key] && p.isAdmitted(key) }
	own := p.signedAccount()
	balances := t.balances(slices.DeleteFunc(p.seen(), func(g glimpse) bool { return g.account == own }))
	if own != nil && t.accepts(p.key) {
		balances = append(balances, own.balance(p.key, t))
	}
	carry := worth(balances)
	if p.away {
		carry.Least = 0
	}
	p.pool, p.joined, p.carry = next, false, p.carry.atLeast(carry)
	if p.isAdmitted(p.key) {
		a := p.account()
		a.carried, p.carry = p.carry, Range{}
		p.sign(a)
	}
}

// account returns the player's in this pool. One who was removed starts another.
func (p *Player) account() *account {
	a := p.own[p.pool]
	if a == nil || !p.trust().counts(a) && !slices.Contains(a.keys, p.key) {
		a = &account{owner: p, balances: []balance{{}}}
		p.own[p.pool], p.pool.accounts = a, append(p.pool.accounts, a)
	}
	return a
}

// signedAccount is nil for a restarted game that has not joined yet.
func (p *Player) signedAccount() *account {
	if a := p.own[p.pool]; a != nil && slices.Contains(a.keys, p.key) {
		return a
	}
	return nil
}

func (p *Player) reconsider() {
	if a := p.signedAccount(); a != nil {
		p.sign(a)
	}
}

func (p *Player) sign(a *account) {
	a.note(a.balance(p.key, p.trust()))
	p.held[a] = a.newest()
}

func (p *Player) seen() (seen []glimpse) {
	for _, a := range p.pool.accounts {
		seen = append(seen, glimpse{a, p.held[a], a.newest()})
	}
	return seen
}
