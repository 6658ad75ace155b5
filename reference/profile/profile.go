// Package profile keeps what outlives a start of the game: the save, its copies, the maker's keys, each room's pools
// and the settings file. [Folder] keeps them on disk, as laid out in docs/refclient.md, and [Memory] for a simulation.
// [Backups] lists a folder's copies of the save, and [Restore] goes back to one.
package profile

import (
	"errors"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
)

// Values are the flags and counters of a save. One that is missing is 0.
type Values map[message.Hash]int32

// CopyKind says how long a copy of the save is kept.
type CopyKind uint8

// The kinds of copy.
const (
	LaterCopy    CopyKind = iota // until KeptCopies newer ones are made
	FirstCopy                    // for ever: a room's first in this start
	ReplacedCopy                 // for ever: the save that a [Restore] replaced
)

func (kind CopyKind) String() string { return [...]string{"later", "first", "replaced"}[kind] }

// KeptCopies is how many later copies a profile holds.
const KeptCopies = 8

// What a profile's errors may wrap.
var (
	ErrNeverSaved = errors.New("the game has not saved yet")
	ErrNoKey      = errors.New("no key is kept for the room")
	ErrNoPools    = errors.New("no pools are kept for the room")
	ErrNoCopy     = errors.New("there is no such copy")
	ErrDamaged    = errors.New("damaged")
	ErrNewer      = errors.New("from a newer refclient")
	ErrInUse      = errors.New("in use by another refclient")
)

// Profile is one player's storage. It never overwrites what it cannot read.
type Profile interface {
	// Settings returns the text of nx2navi.ini as it is now. A missing file is empty.
	Settings() (string, error)
	// KeepSetting changes one setting in nx2navi.ini and no other line, wholly or not at all. An empty value brings
	// back the default. A variable or a flag still counts first at the next start.
	KeepSetting(key settings.Key, value string) error

	// Load returns the save, or ErrNeverSaved.
	Load() (Values, error)
	// Save replaces the save, wholly or not at all.
	Save(Values) error
	// Copy copies the save and returns where to, or ErrNeverSaved.
	Copy(CopyKind) (place string, err error)

	// MakerSeed returns the seed kept for a room, or ErrNoKey.
	MakerSeed(room secret.Secret) (eddsa.Seed, error)
	// KeepMakerSeed keeps a seed for a room that has none.
	KeepMakerSeed(room secret.Secret, seed eddsa.Seed) error
	// KeyPlace says where a room's seed is kept.
	KeyPlace(room secret.Secret) string
	// MirrorSeed returns the seed of this profile's mirror in a room. If there is none yet, it keeps the fresh one.
	MirrorSeed(room secret.Secret, fresh eddsa.Seed) (eddsa.Seed, error)

	// Pools returns what is kept of a room's pools, or ErrNoPools.
	Pools(room secret.Secret) (pool.Kept, error)
	// KeepPools replaces that, wholly or not at all.
	KeepPools(room secret.Secret, kept pool.Kept) error
}
