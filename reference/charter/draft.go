package charter

import (
	"math"
	"slices"

	"example.com/coopspec/reference/message"
)

// Draft is the maker's next charter, before it is signed.
type Draft struct {
	message.Charter
	book *Book
}

// Draft starts from the charter in force, with the next epoch and the maker's present settings. Rule charter.bounded.
func (b *Book) Draft(settings message.Modes) *Draft {
	d := &Draft{book: b}
	if c := b.InForce; c != nil {
		d.Epoch, d.PoolsEpoch = c.Epoch, c.PoolsEpoch
		d.Admitted, d.Removed = slices.Clone(c.Admitted), slices.Clone(c.Removed)
	}
	if d.Epoch < math.MaxUint32 {
		d.Epoch++
	}
	d.Modes = Correct(settings)
	return d
}

// ResetPools starts the pools anew, with nobody admitted.
func (d *Draft) ResetPools() {
	d.PoolsEpoch++
	d.Admitted = nil
}

// Remove moves a key to the removed list, which keeps the latest. Rule charter.remove.
func (d *Draft) Remove(key message.KeyID) {
	d.Admitted = slices.DeleteFunc(d.Admitted, func(admitted message.KeyID) bool { return admitted == key })
	if !slices.Contains(d.Removed, key) {
		d.Removed = latestRemovals(append(d.Removed, key))
	}
}

// Rule charter.bounded.
func latestRemovals(keys []message.KeyID) []message.KeyID {
	return keys[max(0, len(keys)-message.MaxRemoved):]
}

// Admit adds the keys that no earlier charter removed, while there is room. Rule charter.admits. Rule charter.bounded.
func (d *Draft) Admit(keys ...message.KeyID) {
	for _, key := range keys {
		if len(d.Admitted) < message.MaxAdmitted && !slices.Contains(d.Admitted, key) && !d.book.Removed(key) {
			d.Admitted = append(d.Admitted, key)
		}
	}
}

// IsNews reports whether the draft has other modes than the charter in force, or admits more keys.
func (d *Draft) IsNews() bool {
	c := d.book.InForce
	return c == nil || d.Modes != d.book.Modes || len(d.Admitted) > len(c.Admitted)
}
