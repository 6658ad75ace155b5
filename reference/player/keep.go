package player

import (
	"errors"
	"slices"

	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
)

// roomSeed returns the seed that the profile keeps for a room's maker, or else this start's for that room. Seeds go
// into the profile, so each is good for one room only. Rule identity.per-start. Rule identity.maker-key.
// Rule keyfile.deleted. Rule keyfile.damaged.
func (p *Player) roomSeed(room secret.Secret, created bool) eddsa.Seed {
	context := room.Context()
	seed, keeper := eddsa.Seed(blake2b.Sum256(slices.Concat(p.seed[:], []byte("room"), context[:]))), p.config.Profile
	if keeper == nil {
		return seed
	}
	switch kept, err := keeper.MakerSeed(room); {
	case err == nil:
		return kept
	case !errors.Is(err, profile.ErrNoKey):
		p.events.add(KeyFailed{Place: keeper.KeyPlace(room), Err: err})
	case created:
		p.keepMakerSeed(room, seed)
	}
	return seed
}

func (p *Player) keepMakerSeed(room secret.Secret, seed eddsa.Seed) {
	place := p.config.Profile.KeyPlace(room)
	if err := p.config.Profile.KeepMakerSeed(room, seed); err != nil {
		p.events.add(KeyFailed{Place: place, Writing: true, Err: err})
	} else {
		p.events.add(KeyKept{place})
	}
}

// Rule pool.restart.
func (p *Player) recallPools(room secret.Secret) (pool.Kept, bool) {
	if p.config.Profile == nil {
		return pool.Kept{}, false
	}
	p.poolsFailing = false
	kept, err := p.config.Profile.Pools(room)
	if !errors.Is(err, profile.ErrNoPools) {
		p.notePools(err)
	}
	return kept, err == nil
}

func (p *Player) keepPools(room secret.Secret, kept pool.Kept) {
	if p.config.Profile != nil {
		p.notePools(p.config.Profile.KeepPools(room, kept))
	}
}

// notePools reports only the first of a run of failures, since one may follow each pickup.
func (p *Player) notePools(err error) {
	if err != nil && !p.poolsFailing {
		p.events.add(PoolsNotKept{err})
	}
	p.poolsFailing = err != nil
}
