package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/textfile"
)

// PoolsFormat is the version of the pools' file that is written. Every earlier one must stay readable.
const PoolsFormat = 1

// poolsFile has what is signed in its wire layout.
type poolsFile struct {
	Format  int                          `json:"format"`
	Digest  []byte                       `json:"digest"` // only its schema and charter are filled in
	Removed []message.KeyID              `json:"removed"`
	Counted []message.KeyID              `json:"counted"`
	Seeds   [][]byte                     `json:"seeds"`
	Records [][]byte                     `json:"records"`
	Pools   map[message.Hash]pool.Memory `json:"pools"`
}

func (f *Folder) poolsPlace(room secret.Secret) string {
	return filepath.Join(f.path, roomName(room)+".pools")
}

// Pools implements [Profile]. Rule pool.restart.
func (f *Folder) Pools(room secret.Secret) (pool.Kept, error) {
	path := f.poolsPlace(room)
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return pool.Kept{}, ErrNoPools
	}
	var kept pool.Kept
	if err == nil {
		kept, err = decodePools(text)
	}
	if err != nil {
		return kept, fmt.Errorf("the pools' file %s is left as it is, until you move it aside: %w", path, err)
	}
	return kept, nil
}

// KeepPools implements [Profile]. Rule pool.restart.
func (f *Folder) KeepPools(room secret.Secret, kept pool.Kept) error {
	if _, err := f.Pools(room); err != nil && !errors.Is(err, ErrNoPools) {
		return err
	}
	return writePrivately(f.poolsPlace(room), encodePools(kept))
}

func encodePools(kept pool.Kept) []byte {
	file := poolsFile{
		Format: PoolsFormat, Digest: message.Digest{Schema: kept.Schema, Charter: &kept.Charter}.Append(nil),
		Removed: kept.Removed, Counted: kept.Counted, Pools: kept.Pools,
	}
	for _, seed := range kept.Seeds {
		file.Seeds = append(file.Seeds, seed[:])
	}
	for _, record := range kept.Records {
		file.Records = append(file.Records, record.Append(nil))
	}
	text, _ := json.Marshal(file) // cannot fail for these types
	return append(text, '\n')
}

func decodePools(text string) (pool.Kept, error) {
	var file poolsFile
	if err := decodeFile(text, PoolsFormat, &file); err != nil {
		return pool.Kept{}, err
	}
	kept, err := file.kept()
	if err != nil {
		return pool.Kept{}, fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	return kept, nil
}

func (file poolsFile) kept() (pool.Kept, error) {
	digest, _, err := message.ParseDigest(file.Digest)
	if err != nil || digest.Charter == nil || file.Format < 1 {
		return pool.Kept{}, errors.New("it lacks its format or its charter")
	}
	kept := pool.Kept{Schema: digest.Schema, Charter: *digest.Charter, Removed: file.Removed, Counted: file.Counted, Pools: file.Pools}
	for _, seed := range file.Seeds {
		if len(seed) != len(eddsa.Seed{}) {
			return kept, errors.New("a seed of the wrong size")
		}
		kept.Seeds = append(kept.Seeds, eddsa.Seed(seed))
	}
	for _, packed := range file.Records {
		record, ok := parseRecord(packed)
		if !ok {
			return kept, errors.New("a record that cannot be read")
		}
		kept.Records = append(kept.Records, record)
	}
	for _, memory := range file.Pools {
		if err := memory.Check(); err != nil {
			return kept, err
		}
	}
	return kept, nil
}

func parseRecord(packed []byte) (message.Record, bool) {
	entries, err := message.Section{Count: 1, Packed: packed}.Entries()
	if err != nil || len(packed) != message.RecordSize {
		return message.Record{}, false
	}
	record, isRecord := entries[0].(message.Record)
	return record, isRecord
}
