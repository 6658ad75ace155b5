package wire

// Ping is the payload of a PING, and of the PONG that echoes it.
type Ping [4]byte

// ParsePing reads the payload of a PING or PONG, and ignores trailing bytes.
// Rule payload.ping.
func ParsePing(payload []byte) (Ping, error) {
	if len(payload) < len(Ping{}) {
		return Ping{}, ErrTooShort
	}
	return Ping(payload), nil
}

// Append writes the payload.
func (p Ping) Append(b []byte) []byte { return append(b, p[:]...) }

// Kick is the maker's request to remove a member. The session keeps it from hitting whoever has the number next.
type Kick struct {
	Member  MemberID
	Session Session
}

// ParseKick reads a KICK's payload.
// Rule payload.kick.
func ParseKick(payload []byte) (Kick, error) {
	if err := exactSize(payload, 9); err != nil {
		return Kick{}, err
	}
	return Kick{Member: MemberID(payload[0]), Session: Session(le.Uint64(payload[1:]))}, nil
}

// Append writes the payload.
func (k Kick) Append(b []byte) []byte {
	return le.AppendUint64(append(b, byte(k.Member)), uint64(k.Session))
}
