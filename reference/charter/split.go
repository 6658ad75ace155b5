package charter

import (
	"math"
	"slices"

	"example.com/coopspec/reference/message"
)

// Splits reports whether another charter of the same maker, and no later, would keep the room from agreeing on the
// one in force. That happens when a restarted maker signs before the others have shown it its old rules.
// Rule charter.split.
func (b *Book) Splits(other *message.Charter) bool {
	switch c := b.InForce; {
	case c.Epoch == math.MaxUint32 || other.Signature == c.Signature:
		return false
	case other.Epoch == c.Epoch:
		return true
	default:
		return other.PoolsEpoch > c.PoolsEpoch || slices.ContainsFunc(other.Removed, b.lacksRemoval)
	}
}

// lacksRemoval leaves aside a removal that later ones have pushed off a full list.
func (b *Book) lacksRemoval(key message.KeyID) bool {
	listed, full := slices.Contains(b.InForce.Removed, key), len(b.InForce.Removed) == message.MaxRemoved
	return key != 0 && !listed && (!full || !b.Removed(key))
}

// Mend makes the draft follow from the other charter too: it keeps the removals of both, and the later pools with
// those admitted to them. Rule charter.split.
func (d *Draft) Mend(other *message.Charter) {
	lacking := slices.DeleteFunc(slices.Clone(other.Removed), func(key message.KeyID) bool { return !d.book.lacksRemoval(key) })
	d.Removed = latestRemovals(append(lacking, d.Removed...))
	d.book.Remember(other.Removed)
	d.Admitted = slices.DeleteFunc(d.Admitted, d.book.Removed)
	if other.PoolsEpoch > d.PoolsEpoch {
		d.PoolsEpoch, d.Admitted = other.PoolsEpoch, nil
	}
	if other.PoolsEpoch == d.PoolsEpoch {
		d.Admit(other.Admitted...)
	}
}
