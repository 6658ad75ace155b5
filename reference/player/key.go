package player

import (
	"errors"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
)

// makerSeed reads the profile on entering any room, and writes it only for a room that this player has made. A key
// that cannot be read is left as it is. Rule identity.maker-key.
func (p *Player) makerSeed(room secret.Secret, created bool) (eddsa.Seed, bool) {
	keeper := p.config.Profile
	if keeper == nil {
		return eddsa.Seed{}, false
	}
	switch seed, err := keeper.MakerSeed(room); {
	case err == nil:
		return seed, true
	case !errors.Is(err, profile.ErrNoKey):
		p.events.add(KeyFailed{Place: keeper.KeyPlace(room), Err: err})
	case created:
		return p.keepNewSeed(keeper, room)
	}
	return eddsa.Seed{}, false
}

func (p *Player) keepNewSeed(keeper profile.Profile, room secret.Secret) (eddsa.Seed, bool) {
	seed, err := p.drawSeed()
	if err == nil {
		err = keeper.KeepMakerSeed(room, seed)
	}
	if err != nil {
		p.events.add(KeyFailed{Place: keeper.KeyPlace(room), Writing: true, Err: err})
		return eddsa.Seed{}, false
	}
	p.events.add(KeyKept{keeper.KeyPlace(room)})
	return seed, true
}
