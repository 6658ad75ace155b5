package capture

import (
	"fmt"
	"net/netip"
	"time"

	"example.com/coopspec/conformance/capture/packets"
	"example.com/coopspec/conformance/catalog"
)

// jsonFormat changes only when a field goes or changes its meaning. docs/captures.md lists the fields.
const jsonFormat = 1

// Report is what a capture shows. Its texts are safe to print, and hold no secret, locator or token.
type Report struct {
	Format    int            `json:"format"`
	Error     string         `json:"error,omitempty"`
	Began     time.Time      `json:"began,omitzero"`
	Seconds   Seconds        `json:"seconds"`
	Frames    packets.Frame  `json:"frames"`
	Datagrams int            `json:"datagrams"` // of this protocol
	Types     map[string]int `json:"types"`
	CutOff    bool           `json:"cut_off"`
	Notes     []string       `json:"notes"` // what was left out, and why
	Rooms     []*Room        `json:"rooms"`
	Outsiders []Outsider     `json:"outsiders"`
	Findings  []*Finding     `json:"findings"`
}

// Seconds is a time since the first frame, or a length of time.
type Seconds float64

func seconds(d time.Duration) Seconds { return Seconds(d.Microseconds()) / 1e6 }

func (s Seconds) String() string { return fmt.Sprintf("%.1f s", float64(s)) }

// Moment is a frame and its time. The zero value is none.
type Moment struct {
	Frame   packets.Frame `json:"frame"`
	Seconds Seconds       `json:"seconds"`
}

// Seen reports whether there was such a moment.
func (m Moment) Seen() bool { return m.Frame != 0 }

func (m Moment) since(earlier Moment) Seconds { return m.Seconds - earlier.Seconds }

func (m Moment) after(other Moment) bool { return m.Frame > other.Frame }

// keepFirst sets m, unless it is set.
func (m *Moment) keepFirst(now Moment) {
	if !m.Seen() {
		*m = now
	}
}

// Room is the story of one secret on one relay.
type Room struct {
	IDs         []string       `json:"ids"` // one more each time that it is made again
	Relay       netip.AddrPort `json:"relay"`
	Players     []*Player      `json:"players"`
	Events      []Event        `json:"events"`
	Disconnects []Disconnect   `json:"disconnects"`
	Sealed      *Sealed        `json:"sealed,omitempty"` // only for the room of the secret
}

// Player is one start of a game, as far as the capture can tell starts apart.
type Player struct {
	Label string `json:"label"` // unique in the room
	Name  string `json:"name"`
	// Addresses is empty if the capture has only the relay's copies of what the player sent.
	Addresses []netip.AddrPort `json:"addresses,omitempty"`
	Stays     []*Stay          `json:"stays"`

	Sent       Traffic `json:"sent"`
	Received   Traffic `json:"received"`
	ToRelay    Trips   `json:"to_relay"`  // from the capture's place and back: a PING and its PONG
	ToPlayer   Trips   `json:"to_player"` // from the capture's place and back: a CHALLENGE and its CONNECT
	Pings      Loss    `json:"pings"`     // missing: without a PONG
	Messages   Loss    `json:"messages"`  // its own; missing: the gaps in their counters
	Copies     Loss    `json:"copies"`    // of others' messages that were seen on their way to the relay
	Repeats    int     `json:"repeats"`   // messages that came twice within a moment, as a network can make them
	SignedName string  `json:"signed_name,omitempty"`

	Keys       []string `json:"keys,omitempty"`
	LastDigest *Digest  `json:"last_digest,omitempty"`
}

// Stay is the time of one session in the room.
type Stay struct {
	Member int    `json:"member"`
	From   Moment `json:"from"`
	Until  Moment `json:"until,omitzero"` // none if it outlasts the capture
	Away   []Span `json:"away,omitempty"`
}

// Span is a stretch of time.
type Span struct {
	From  Seconds `json:"from"`
	Until Seconds `json:"until"`
}

// Traffic counts datagrams and their bytes, without UDP's and IP's headers.
type Traffic struct {
	Datagrams int `json:"datagrams"`
	Bytes     int `json:"bytes"`
}

func (t *Traffic) add(more Traffic) {
	t.Datagrams, t.Bytes = t.Datagrams+more.Datagrams, t.Bytes+more.Bytes
}

// Trips sums up round trips, in milliseconds.
type Trips struct {
	Count int     `json:"count"`
	Min   float64 `json:"min_ms"`
	Mean  float64 `json:"mean_ms"`
	Max   float64 `json:"max_ms"`
}

func (t *Trips) add(trip Seconds) {
	ms := float64(trip) * 1000
	if t.Count++; t.Count == 1 {
		t.Min = ms
	}
	t.Min, t.Mean, t.Max = min(t.Min, ms), t.Mean+(ms-t.Mean)/float64(t.Count), max(t.Max, ms)
}

// Loss says how many of something are not in the capture: lost on the way, or missed by the capture.
type Loss struct {
	Due     int `json:"due"`
	Missing int `json:"missing"`
}

func (l *Loss) expect(count int) { l.Due, l.Missing = l.Due+count, l.Missing+count }

// Kind says what sort of thing an event is.
type Kind string

// The kinds of event. The last five need the secret.
const (
	Created    Kind = "created"
	Joined     Kind = "joined"
	Present    Kind = "present"
	Asked      Kind = "asked"
	Refused    Kind = "refused"
	Rejoined   Kind = "rejoined"
	Moved      Kind = "moved"
	Renamed    Kind = "renamed"
	Silent     Kind = "silent"
	Heard      Kind = "heard"
	Kicked     Kind = "kicked"
	Left       Kind = "left"
	Removed    Kind = "removed"
	Dropped    Kind = "dropped"
	Gone       Kind = "gone"
	MadeAgain  Kind = "made-again"
	Identified Kind = "identified"
	Playing    Kind = "playing"
	Chartered  Kind = "charter"
	Flagged    Kind = "flag"
	Pooled     Kind = "pool"
)

// Event is one line of a room's story.
type Event struct {
	Moment
	Kind   Kind   `json:"kind"`
	Player string `json:"player,omitempty"` // a label
	Text   string `json:"text"`             // goes on from the label, if there is one

	who *player // its name may be learnt later
}

// Disconnect is the end of a stay.
type Disconnect struct {
	Moment
	Player   string     `json:"player"`
	Cause    Cause      `json:"cause"`
	Text     string     `json:"text"`
	Evidence []Evidence `json:"evidence"`
	Back     Moment     `json:"back,omitzero"`
}

// Evidence is a frame that speaks for a cause.
type Evidence struct {
	Moment
	Text string `json:"text"`
}

// Outsider is a game that asked for a place, and had none when the capture ended.
type Outsider struct {
	Moment
	Name     string         `json:"name"`
	Address  netip.AddrPort `json:"address"`
	Relay    netip.AddrPort `json:"relay"`
	Connects int            `json:"connects"`
	Text     string         `json:"text"`
}

// Finding is a rule that one party breaks in one room.
type Finding struct {
	Rule     string          `json:"rule"`
	Level    catalog.Level   `json:"level"`
	Sentence string          `json:"sentence"`
	Room     string          `json:"room,omitempty"`
	By       string          `json:"by"` // whose address or name the frames bear
	Count    int             `json:"count"`
	Frames   []packets.Frame `json:"frames"` // the first few
	Seconds  Seconds         `json:"seconds"`
	Text     string          `json:"text"`     // about the first
	Datagram string          `json:"datagram"` // the first

	who *player
}

// Sealed is what the secret shows of a room.
type Sealed struct {
	Kinds    map[string]int `json:"kinds"` // each message counts once, whatever its copies
	Charters []Charter      `json:"charters"`
	Flags    []*Flag        `json:"flags"`
	Pools    []*Pool        `json:"pools"`
}

// Digest sums up a player's last DIGEST.
type Digest struct {
	Moment
	Schema string `json:"schema"`
	Sums   int    `json:"sums"`  // how many are not 0
	Total  string `json:"total"` // of them all, modulo 2^32
	// Explained says that the flags and records in the capture add up to exactly these sums.
	Explained bool `json:"explained"`
}

// Charter is a charter that came into force. Keys are fingerprints.
type Charter struct {
	Moment
	Epoch      uint32   `json:"epoch"`
	PoolsEpoch uint32   `json:"pools_epoch"`
	Signer     string   `json:"signer"`
	Modes      string   `json:"modes"`
	Admitted   []string `json:"admitted"`
	Removed    []string `json:"removed"`
}

// Flag is a flag's highest value, and where that was first seen.
type Flag struct {
	Moment
	Category string `json:"category"`
	Hash     string `json:"hash"`
	Value    uint32 `json:"value"`
	Player   string `json:"player"`
}

// Pool is one counter's value over all admitted records.
type Pool struct {
	Category string `json:"category"`
	Hash     string `json:"hash"`
	Value    int64  `json:"value"` // at the end
	Steps    []Step `json:"steps"`
}

// Step is a pool's value after a record or a charter.
type Step struct {
	Moment
	Value int64 `json:"value"`
	// Twice is how much of the value this step has counted a second time, as far as the records tell.
	Twice int64 `json:"counted_twice,omitempty"`
}
