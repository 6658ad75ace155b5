package adapter

// Button is an input of a menu, by what it means.
type Button string

// The buttons.
const (
	Up      Button = "up"
	Down    Button = "down"
	Left    Button = "left"
	Right   Button = "right"
	Confirm Button = "confirm"
	Hold    Button = "hold" // confirm, kept down for two seconds
	Cancel  Button = "cancel"
	Tab     Button = "tab"
	Close   Button = "close" // closes the menu and opens it again
)

// Page is what a client's Co-op tab shows.
type Page struct {
	Screen string   `json:"screen"` // outside, reaching or room
	Rows   []Row    `json:"rows"`
	Status string   `json:"status,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	Window *Window  `json:"window,omitempty"`
}

// Row is one row of the tab.
type Row struct {
	Kind     string `json:"kind"`
	Member   int    `json:"member,omitempty"`   // of a player
	Key      string `json:"key,omitempty"`      // of an identified player, or of a spender
	Category string `json:"category,omitempty"` // of a rule
	Text     string `json:"text"`
	Focused  bool   `json:"focused,omitempty"`
}

// Window is the one that is open.
type Window struct {
	Kind   string   `json:"kind"`             // accept, remove, reset or leave; or a field: name, relay or join
	Acting bool     `json:"acting,omitempty"` // the focus is on the acting button
	Greyed bool     `json:"greyed,omitempty"` // the acting button is
	Text   string   `json:"text"`             // in a field, only what was typed
	Says   []string `json:"says,omitempty"`   // the topics of its lines
}
