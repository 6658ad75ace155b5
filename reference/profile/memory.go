package profile

import (
	"fmt"
	"maps"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
)

// Memory is a [Profile] for a simulation, which may read and set its fields at any time. A restart is a new game with
// the same Memory. The zero value has never saved.
type Memory struct {
	INI         string
	Saved       Values // nil if the game has never saved
	Copies      []Copy // oldest first
	CopyError   error  // if set, no copy can be made
	Seeds       map[secret.Secret]eddsa.Seed
	MirrorSeeds map[secret.Secret]eddsa.Seed
	Kept        map[secret.Secret]pool.Kept

	copiesMade int
}

// Copy is a copy of a [Memory]'s save.
type Copy struct {
	Kind   CopyKind
	Values Values
}

// NewMemory returns a profile with an empty save, like a new [Folder].
func NewMemory() *Memory { return &Memory{Saved: Values{}} }

// Settings implements [Profile].
func (m *Memory) Settings() (string, error) { return m.INI, nil }

// KeepSetting implements [Profile].
func (m *Memory) KeepSetting(key settings.Key, value string) error {
	text, err := settings.With(m.INI, key, value)
	if err == nil {
		m.INI = text
	}
	return err
}

// Load implements [Profile].
func (m *Memory) Load() (Values, error) {
	if m.Saved == nil {
		return nil, ErrNeverSaved
	}
	return maps.Clone(m.Saved), nil
}

// Save implements [Profile].
func (m *Memory) Save(values Values) error {
	m.Saved = Values{}
	for hash, value := range values {
		if value != 0 {
			m.Saved[hash] = value
		}
	}
	return nil
}

// Copy implements [Profile].
func (m *Memory) Copy(kind CopyKind) (string, error) {
	values, err := m.Load()
	if err != nil {
		return "", err
	}
	if m.CopyError != nil {
		return "", m.CopyError
	}
	m.Copies = append(m.Copies, Copy{kind, values})
	later := 0
	for i, c := range slices.Backward(m.Copies) {
		if c.Kind == LaterCopy {
			if later++; later > KeptCopies {
				m.Copies = slices.Delete(m.Copies, i, i+1)
			}
		}
	}
	m.copiesMade++
	return fmt.Sprintf("%s/%s%d", BackupName, kind.prefix(), m.copiesMade), nil
}

// MakerSeed implements [Profile].
func (m *Memory) MakerSeed(room secret.Secret) (eddsa.Seed, error) {
	seed, kept := m.Seeds[room]
	if !kept {
		return seed, ErrNoKey
	}
	return seed, nil
}

// KeepMakerSeed implements [Profile].
func (m *Memory) KeepMakerSeed(room secret.Secret, seed eddsa.Seed) error {
	if err := checkNoSeed(m, room); err != nil {
		return err
	}
	if m.Seeds == nil {
		m.Seeds = map[secret.Secret]eddsa.Seed{}
	}
	m.Seeds[room] = seed
	return nil
}

// KeyPlace implements [Profile].
func (m *Memory) KeyPlace(room secret.Secret) string { return keyName(room) }

// MirrorSeed implements [Profile].
func (m *Memory) MirrorSeed(room secret.Secret, fresh eddsa.Seed) (eddsa.Seed, error) {
	if m.MirrorSeeds == nil {
		m.MirrorSeeds = map[secret.Secret]eddsa.Seed{}
	}
	if _, kept := m.MirrorSeeds[room]; !kept {
		m.MirrorSeeds[room] = fresh
	}
	return m.MirrorSeeds[room], nil
}

// Pools implements [Profile].
func (m *Memory) Pools(room secret.Secret) (pool.Kept, error) {
	kept, found := m.Kept[room]
	if !found {
		return kept, ErrNoPools
	}
	return kept, nil
}

// KeepPools implements [Profile].
func (m *Memory) KeepPools(room secret.Secret, kept pool.Kept) error {
	if m.Kept == nil {
		m.Kept = map[secret.Secret]pool.Kept{}
	}
	m.Kept[room] = kept
	return nil
}
