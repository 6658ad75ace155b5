package ledger

import "slices"

// rememberedJoins is how many of a player's joins a removal can still correct.
const rememberedJoins = 8

// balance is what one player has done to the pool, up to some moment.
type balance struct {
	key                   Key // that the player had then
	brought, found, spent Range
}

func (b balance) or(o balance) balance {
	return balance{brought: b.brought.or(o.brought), found: b.found.or(o.found), spent: b.spent.or(o.spent)}
}

// account is one player's part in the pool, from one reset or removal to the next. A restart does not end it.
type account struct {
	owner    *Player
	keys     []Key     // under which it was signed
	balances []balance // each that it has had; the first is from before it began

	found, spent int
	joins        []join
	carried      Range // from a reset, and from joins that are no longer remembered
	lied         bool
}

// join raises the pool, as its player saw it, to the player's count.
type join struct {
	count Range
	seen  []glimpse
	stake Range // what it pays into a pool that is in debt: the count, if it is the first
}

// glimpse is an account as another game holds it: at one of these balances.
type glimpse struct {
	*account
	oldest, newest int
}

// trust says whose keys a player counts.
type trust struct{ accepts, removed func(Key) bool }

func (t trust) counts(a *account) bool {
	return slices.ContainsFunc(a.owner.keys, t.accepts) && !slices.ContainsFunc(a.keys, t.removed)
}

// certain is false for a game that accepted the player in another start only. It counts what it happened to see.
func (t trust) certain(g glimpse) bool {
	return !slices.ContainsFunc(g.balances[max(g.oldest, 1):g.newest+1], func(b balance) bool { return !t.accepts(b.key) })
}

func (t trust) balance(g glimpse) balance {
	if !t.certain(g) {
		g.oldest = 0
	}
	b := g.balances[g.oldest]
	for _, later := range g.balances[g.oldest : g.newest+1] {
		b = b.or(later)
	}
	return b
}

func (t trust) balances(seen []glimpse) (counted []balance) {
	for _, g := range seen {
		if t.counts(g.account) {
			counted = append(counted, t.balance(g))
		}
	}
	return counted
}

// total returns the most that anyone brought, and what play has added to that. Nobody spends more than entered the
// pool, or more than the limit beyond their own finds.
func total(balances []balance) (brought, played Range) {
	var found, spent Range
	for _, b := range balances {
		brought, found = brought.atLeast(b.brought), found.plus(b.found)
	}
	for _, b := range balances {
		spent = spent.plus(b.spent.atMost(brought.plus(found)).atMost(b.found.plus(exactly(Limit))))
	}
	return brought, found.minus(spent)
}

func worth(balances []balance) Range {
	brought, played := total(balances)
	return brought.plus(played)
}

// effect returns what the join counts as bringing, as if only the trusted had ever played.
func (j join) effect(t trust) (brings, pays Range) {
	brought, played := total(t.balances(j.seen))
	brings = j.count.minus(played).atLeast(Range{})
	switch pool := brought.plus(played); {
	case pool.Least >= 0:
		return brings, Range{}
	case pool.Most >= 0:
		return brings.or(Range{}), j.stake.or(Range{})
	}
	return Range{}, j.stake
}

func (a *account) join(j join, t trust) {
	if len(a.joins) == rememberedJoins {
		brings, _ := a.joins[1].effect(t)
		a.carried, a.joins = a.carried.atLeast(brings), slices.Delete(a.joins, 1, 2)
	}
	a.joins = append(a.joins, j)
}

// anything is the most that a record can say.
var anything = Range{0, 1 << 20}

// balance works the account out for an owner with this trust.
func (a *account) balance(key Key, t trust) balance {
	if a.lied {
		return balance{key, anything, anything, anything}
	}
	b := balance{key, a.carried, exactly(a.found), exactly(a.spent)}
	for _, j := range a.joins {
		brings, pays := j.effect(t)
		b.brought, b.found = b.brought.atLeast(brings), b.found.plus(pays)
	}
	return b
}

func (a *account) newest() int { return len(a.balances) - 1 }

func (a *account) note(b balance) {
	if b != a.balances[a.newest()] {
		a.balances = append(a.balances, b)
	}
	if !slices.Contains(a.keys, b.key) {
		a.keys = append(a.keys, b.key)
	}
}
