package session

import (
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// State says how far a client is.
type State uint8

// The four states.
const (
	Idle       State = iota // sends nothing, and needs no socket
	Connecting              // asks for a place in a room
	InRoom
	Rejoining // asks for its place back; to the layers above it is still in the room
)

func (s State) String() string {
	return [...]string{"idle", "connecting", "in the room", "rejoining"}[s]
}

// Seated reports whether the client has a place in a room, even one that it is asking to get back.
func (s State) Seated() bool { return s == InRoom || s == Rejoining }

func (s State) asking() bool { return s == Connecting || s == Rejoining }

// Seat is what the latest JOINED gave.
type Seat struct {
	Room   wire.RoomID
	Member wire.MemberID
	// Session is the one to seal and sign for, whatever a roster lists.
	Session wire.Session
	// Name is the one that the relay was given.
	Name string
	// Creator is true when this client's request made the room. It outlasts rejoins, and ignores the maker's mark.
	Creator bool
}

// View is where a client is. Seat and Roster are zero unless it is [State.Seated], and Secret is zero while it is idle.
type View struct {
	State  State
	Secret secret.Secret
	Seat
	// Roster is in the order of the members' numbers, with cleaned names. It is replaced, never changed, so it may be
	// kept. It is the relay's word, and need not list this client.
	Roster wire.Roster
}

// View returns where the client is. A command shows in it only once it has acted.
func (c *Client) View() View { return c.view }
