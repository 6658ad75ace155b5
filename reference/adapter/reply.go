package adapter

// Hello is a client's first line.
type Hello struct {
	Adapter      int          `json:"adapter"` // Version
	Name         string       `json:"name,omitempty"`
	Capabilities []Capability `json:"capabilities"`
}

// Reply is a client's one line for each command.
type Reply struct {
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"` // why not
	Value *int32 `json:"value,omitempty"` // report: what the save holds
	Offer *Shown `json:"offer,omitempty"` // offer
	Menu  *Page  `json:"menu,omitempty"`  // menu
}

// OfferState says whether the room waits for the player.
type OfferState string

// The four states.
const (
	NoOffer  OfferState = "none"
	Blocked  OfferState = "blocked" // by a member who is not identified
	Pending  OfferState = "pending"
	Accepted OfferState = "accepted"
)

// Shown is what the player is shown of the room.
type Shown struct {
	State   OfferState `json:"state"`
	Number  string     `json:"number,omitempty"` // any text that stands for this offer alone
	Members []Member   `json:"members,omitempty"`
	Rules   Rules      `json:"rules,omitempty"`
	Signer  string     `json:"signer,omitempty"` // a fingerprint
	// Took has, for a maker, the small keys that each fingerprint took from the pools.
	Took map[string]int64 `json:"took,omitempty"`
}

// Member is another player in an offer.
type Member struct {
	Name string `json:"name"`
	Key  string `json:"key,omitempty"` // a fingerprint; none until the member is identified
}
