package message

// Sections is the number of parts into which the entries fall, so that two games can find where they differ.
const Sections = 64

type (
	// SectionIndex is below Sections.
	SectionIndex uint8
	// Sum stands for some entries. Sums add up, and wrap. Rule sum.section.
	Sum uint32
	// Sums stand for all that a game holds.
	Sums [Sections]Sum
)

// Section returns where the flag counts, whatever its value.
func (f Flag) Section() SectionIndex { return SectionIndex(f.place() % Sections) }

// Sum returns what the flag adds to its section. Rule sum.flag.
func (f Flag) Sum() Sum {
	if f.Value == 0 {
		return 0
	}
	return Sum(Mix(f.place() ^ uint64(f.Value)))
}

// Section returns where the record counts, whatever its numbers.
func (r Record) Section() SectionIndex { return SectionIndex(r.place() % Sections) }

// Sum returns what the record adds to its section. Rule sum.record.
func (r Record) Sum() Sum {
	return Sum(Mix(r.place()^le.Uint64(r.Signature[:])^uint64(r.Sequence))) | 1
}

func (f Flag) place() uint64   { return place(typeFlag, f.Hash, 0) }
func (r Record) place() uint64 { return place(typeRecord, r.Hash, IDOf(r.Key)) }

func place(entryType uint64, hash Hash, key KeyID) uint64 {
	return Mix(entryType<<56 ^ uint64(hash) ^ Mix(uint64(key)))
}

// Mix is one step of SplitMix64. Rule sum.mix.
func Mix(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
