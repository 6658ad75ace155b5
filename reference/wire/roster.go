package wire

import "slices"

// Marks are the flags of a roster's entry. Unknown bits are kept and mean nothing.
type Marks uint8

// The two marks.
const (
	Away  Marks = 1
	Maker Marks = 2
)

// Has reports whether mark is set.
func (m Marks) Has(mark Marks) bool { return m&mark != 0 }

// Entry is one member in a roster.
type Entry struct {
	Member  MemberID
	Marks   Marks
	Session Session
	Name    string
}

// Roster lists who is in a room. It is the payload of a ROSTER and the end of a JOINED.
type Roster []Entry

const entryNameOffset = 10

// ParseRoster reads a roster and ignores trailing bytes. See [Roster.Valid] for what it leaves unchecked.
// Rule payload.roster. Rule payload.limits.
func ParseRoster(payload []byte) (Roster, error) {
	if len(payload) == 0 {
		return nil, ErrTooShort
	}
	if payload[0] > MaxMembers {
		return nil, ErrTooMany
	}
	roster, b := make(Roster, payload[0]), payload[1:]
	for i := range roster {
		if len(b) <= entryNameOffset {
			return nil, ErrTooShort
		}
		name, rest, err := parseName(b[entryNameOffset:])
		if err != nil {
			return nil, err
		}
		roster[i] = Entry{Member: MemberID(b[0]), Marks: Marks(b[1]), Session: Session(le.Uint64(b[2:])), Name: name}
		b = rest
	}
	return roster, nil
}

// Append writes the roster.
func (r Roster) Append(b []byte) []byte {
	b = append(b, byte(len(r)))
	for _, e := range r {
		b = append(b, byte(e.Member), byte(e.Marks))
		b = le.AppendUint64(b, uint64(e.Session))
		b = appendText(b, e.Name)
	}
	return b
}

// Valid reports whether a game takes this roster: each number is from 1 to 8, and none comes twice.
// Rule payload.roster-numbers.
func (r Roster) Valid() bool {
	for i, e := range r {
		if _, twice := r[:i].Find(e.Member); twice || !e.Member.Valid() {
			return false
		}
	}
	return true
}

// Find returns the entry of the member with this number.
func (r Roster) Find(member MemberID) (Entry, bool) {
	i := slices.IndexFunc(r, func(e Entry) bool { return e.Member == member })
	if i < 0 {
		return Entry{}, false
	}
	return r[i], true
}
