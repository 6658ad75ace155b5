package wire

// Fault is the kind of thing that is wrong with some bytes. The vectors name each bad input's kind by these words.
type Fault string

func (f Fault) Error() string { return string(f) }

// The faults of datagrams and their payloads.
const (
	ErrTooShort    Fault = "too short"
	ErrTooLong     Fault = "too long"
	ErrMagic       Fault = "wrong magic"
	ErrLength      Fault = "wrong length field"
	ErrNameTooLong Fault = "name too long"
	ErrTooMany     Fault = "too many entries"
)

// Rule payload.cut-short. Rule payload.trailing-bytes.
func exactSize(payload []byte, size int) error {
	switch {
	case len(payload) < size:
		return ErrTooShort
	case len(payload) > size:
		return ErrTooLong
	}
	return nil
}
