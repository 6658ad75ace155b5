package menu

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/session"
)

// Page is all that the tab shows at one time.
type Page struct {
	Screen Screen
	Rows   []Row
	Focus  int // in Rows
	Status Line
	Notes  []string
	Player string
	Link   session.Link

	// At most one of these is open, and then the rows take no input.
	Window *Window
	Field  *Field
}

// Screen says which rows there are.
type Screen string

// The three screens.
const (
	Outside  Screen = "outside"
	Reaching Screen = "reaching"
	InRoom   Screen = "room"
)

// RowKind says what a row is for.
type RowKind string

// The kinds of row.
const (
	NameRow    RowKind = "name"
	RelayRow   RowKind = "relay"
	MakeRow    RowKind = "make"
	JoinRow    RowKind = "join"
	RuleRow    RowKind = "rule"
	WaitRow    RowKind = "wait"
	StopRow    RowKind = "stop"
	OfferRow   RowKind = "offer"
	MirrorRow  RowKind = "mirror"
	OwnRow     RowKind = "self"
	PlayerRow  RowKind = "player"
	PoolRow    RowKind = "pool"
	SpenderRow RowKind = "spender"
	ResetRow   RowKind = "reset"
	InviteRow  RowKind = "invite"
	SecretRow  RowKind = "secret"
	CopyRow    RowKind = "copy"
	LeaveRow   RowKind = "leave"
)

// RowID stays the same for as long as a row means the same.
type RowID struct {
	Kind     RowKind
	Seat     message.Seat     // of a player
	Key      message.KeyID    // of an identified player, or of a spender
	Category message.Category // of a rule or a pool
}

// Row is one thing that can have the focus.
type Row struct {
	RowID
	Section      string // the heading that it stands under
	Label, Value string
	Details      []Line
	Hint         string // what the row does
	Greyed       string // why it does nothing

	name      string // of a player or a spender
	removable bool
}

// Line is a sentence or two.
type Line struct {
	Topic   Topic
	Text    string
	Warning bool
}

// Topic says what a line is about, whatever its words. Most lines have none.
type Topic string

// The topics.
const (
	SaveCopied   Topic = "save-copied"
	KeepSave     Topic = "keep-save"
	OwnGameOnly  Topic = "own-game-only"
	CompareKeys  Topic = "compare-keys"
	Unidentified Topic = "unidentified"
	Renamed      Topic = "renamed"
	Disagree     Topic = "disagree"
	RemoveFirst  Topic = "remove-first"
	Refusal      Topic = "refusal"
	Command      Topic = "command" // to be typed as it stands
)

// WindowKind says what a window asks.
type WindowKind string

// The windows. All but the last guard an action.
const (
	AcceptWindow WindowKind = "accept"
	RemoveWindow WindowKind = "remove"
	ResetWindow  WindowKind = "reset"
	LeaveWindow  WindowKind = "leave"
	QuitWindow   WindowKind = "quit"
	MirrorWindow WindowKind = "mirror"
	InviteWindow WindowKind = "invite"
)

// Window has a safe button on the left, and an acting one on the right.
type Window struct {
	Kind         WindowKind
	Title        string
	Lines        []Line
	Safe, Acting string
	OnActing     bool
	Greyed       bool // the acting button; a line says why
}

// Field is a window to type in.
type Field struct {
	Kind  RowKind // of the row that opened it
	Title string
	Lines []Line
	Entry
}

func plain(format string, args ...any) Line { return Line{Text: fmt.Sprintf(format, args...)} }

func about(topic Topic, text string) Line { return Line{Topic: topic, Text: text} }

func warning(topic Topic, format string, args ...any) Line {
	return Line{topic, fmt.Sprintf(format, args...), true}
}

func sentence(text string) string { return capital(text) + "." }

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
