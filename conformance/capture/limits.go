package capture

// These keep the memory that any file needs under 100 MB.
const (
	maxOpenings       = 4096
	maxRelays         = 4096
	maxSeats          = 12_000
	maxPlayersPerRoom = 512
	maxLinksPerPlayer = 16
	maxEvents         = 40_000
	maxAttempts       = 4096
	maxOutsiders      = 100
	maxWaiting        = 4096
	maxFindings       = 1000
	maxFindingFrames  = 10
	maxFlags          = 65_536
	maxPools          = 64
	maxRecordsPerPool = 256
)

// allowance is how many more of something are kept, and how many were not.
type allowance struct{ left, refused int }

func (l *allowance) take() bool {
	if l.left == 0 {
		l.refused++
		return false
	}
	l.left--
	return true
}

// limits counts all that the report leaves out.
type limits struct {
	openings, seats, events, findings, flags, pools allowance

	partial  int // datagrams of which the capture kept only the start
	unplaced int // DATA whose direction never became known
	foreign  int // datagrams of another version
}

func newLimits() limits {
	return limits{
		openings: allowance{left: maxOpenings}, seats: allowance{left: maxSeats}, events: allowance{left: maxEvents},
		findings: allowance{left: maxFindings}, flags: allowance{left: maxFlags}, pools: allowance{left: maxPools},
	}
}

func (a *analysis) noteOmissions() {
	const narrow = "Cut the file down to one room or one stretch of time, as with tshark -Y or editcap."
	l := a.limits
	for _, omitted := range []struct {
		count int
		words string
	}{
		{l.partial, "datagrams were captured only in part, and count as lost. Capture whole packets: tcpdump -s 0."},
		{l.unplaced + len(a.waiting), "DATA datagrams are left out, since no other datagram shows which end is the relay. Capture for longer."},
		{l.foreign, "datagrams are of another version of the protocol, and are only counted."},
		{l.openings.refused + l.seats.refused, "datagrams concern more rooms or players than are followed. " + narrow},
		{l.events.refused, "later events are left out. " + narrow},
		{l.findings.refused, "further breaches of rules are left out. " + narrow},
		{l.flags.refused + l.pools.refused, "flags and records are left out, since no game has so many."},
	} {
		if omitted.count > 0 {
			a.note("%d %s", omitted.count, omitted.words)
		}
	}
}
