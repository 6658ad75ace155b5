package doctor

// Cause names what a check found.
type Cause string

// The causes, by check.
const (
	Found        Cause = "found"
	UnknownName  Cause = "unknown name"
	LookupFailed Cause = "lookup failed"
	NoMachine    Cause = "no machine"
	Connected    Cause = "connected"
	NoConnection Cause = "no connection"

	SilentURL     Cause = "silent URL"
	Answers       Cause = "answers"
	SpareAddress  Cause = "spare address"
	OnlyIPv6      Cause = "only IPv6"
	ClosedPort    Cause = "closed port"
	NoRoute       Cause = "no route"
	Silent        Cause = "silent"
	SilentPrivate Cause = "silent private address"
	OtherVersion  Cause = "other version"
	NotARelay     Cause = "not a relay"
	OtherSender   Cause = "other sender"

	Admitted       Cause = "admitted"
	JoinsSpent     Cause = "joins spent"
	RoomLimit      Cause = "room limit"
	RelayFull      Cause = "relay full"
	Refused        Cause = "refused"
	JoinUnanswered Cause = "join unanswered"

	Quick  Cause = "quick"
	Slow   Cause = "slow"
	Uneven Cause = "uneven"
	Busy   Cause = "busy"

	LittleLoss Cause = "little loss"
	SomeLoss   Cause = "some loss"
	HeavyLoss  Cause = "heavy loss"

	LargePass    Cause = "large pass"
	LargeDropped Cause = "large dropped"
	NotForwarded Cause = "not forwarded"
	SizeUntested Cause = "size untested"

	OutOfTime Cause = "out of time"
)

// words are all that is ever printed. Each {} stands for a figure.
type words struct {
	grade      grade
	says, next string
}

const (
	delay      = "A round trip takes {}, with jitter of {}."
	calmerLine = "Use a cable in place of Wi-Fi, and pause downloads and streams. If friends see the same, the fault is at the relay's end."
)

var causes = map[Cause]words{
	Found:        {good, "Found, for {}.", ""},
	UnknownName:  {problem, "The name lookup found no such host.", "Check the spelling, or ask whoever runs the relay for its IP address."},
	LookupFailed: {problem, "The name lookup failed or took too long.", "Check that you are online, or use the relay's IP address in place of its name."},
	NoMachine: {
		problem, "That is not the address of one machine.",
		"Ask for the relay's public address, not the one that it listens on. If you gave a name, a filter may be blocking it.",
	},
	Connected:    {good, "The URL takes a WebSocket connection.", ""},
	NoConnection: {problem, "{}.", "{}"},

	SilentURL:    {problem, "No relay answers over that connection.", "Check the URL's path: it may lead to another program."},
	Answers:      {good, "The relay answers, and speaks protocol 2.", ""},
	SpareAddress: {note, "No relay answers this way. That does no harm, since the game uses IPv4.", ""},
	OnlyIPv6: {
		warning, "The relay answers this way, but the game tries only IPv4 when a name has both. The checks below are for IPv6.",
		"Give the game the relay's IPv6 address, in square brackets, in place of its name.",
	},
	ClosedPort: {
		problem, "The port is closed: no relay listens there, or a firewall rejects it.",
		"Check the port number. Ask whoever runs the relay whether it is started, and whether their router forwards that UDP port.",
	},
	NoRoute: {
		problem, "This machine has no way to that address, or a firewall rejects it.",
		"Check that you are online and the address is right. For IPv6, your own network must have IPv6 too.",
	},
	Silent: {
		problem, "No answer at all: something drops the datagrams silently, or the machine is off.",
		"Check the address and port. The relay's firewall and router must let that port in for UDP, not TCP. " +
			"If friends get in, your own network or VPN blocks UDP: try another.",
	},
	SilentPrivate: {
		problem, "No answer at all. The address is a private one, which works only inside its own network or VPN.",
		"From outside, ask for the public address. From inside, the relay's firewall must let its UDP port in.",
	},
	OtherVersion: {
		problem, "The relay speaks {}, and this program speaks protocol 2.",
		"Use a relay of the same version as the game. NX2navi 0.8.0 to 0.9.2 speak protocol 2.",
	},
	NotARelay: {problem, "Something answers, but not as a co-op relay does.", "Check the port number: another program has this one."},
	OtherSender: {
		problem, "The relay answers from another address or port than the one asked, and the game ignores that.",
		"Ask whoever runs it to bind it to the one address that players use.",
	},

	Admitted: {good, "The relay lets you in. No join limit is in the way.", ""},
	JoinsSpent: {
		problem, "Your network has used up its joins on this relay.",
		"Close any game that keeps trying, here or next door, and wait a minute. A join comes back every 3 s.",
	},
	RoomLimit: {
		problem, "Your network has as many rooms open as this relay allows. You can join a room, but not make one.",
		"Let a friend elsewhere make the room, or wait: an empty room closes within ten minutes.",
	},
	RelayFull:      {problem, "The relay is full. You can join a room, but not make one.", "Try later, or use another relay."},
	Refused:        {problem, "The relay refused the test's join: {}.", "Try again in a minute. If it stays so, tell whoever runs the relay."},
	JoinUnanswered: {problem, "The relay answered at first, and then neither let you in nor refused.", "If there is loss below, mend that. If not, tell whoever runs the relay."},

	Quick:  {good, delay, ""},
	Slow:   {warning, delay + " Others will see you late.", "Use a relay nearer to the players, and turn off any VPN."},
	Uneven: {warning, delay + " Others will see you move in jerks.", calmerLine},
	Busy:   {warning, delay + " This machine was too busy to time them well.", "Close other programs, and try again."},

	LittleLoss: {good, "Lost {}.", ""},
	SomeLoss:   {warning, "Some packet loss: lost {}. Players may stutter.", calmerLine},
	HeavyLoss:  {problem, "Heavy packet loss: lost {}. Players will stutter, and progress will come late.", calmerLine},

	LargePass: {good, "A datagram of 1200 bytes passes both ways.", ""},
	LargeDropped: {
		problem, "The path drops large datagrams: {} pass, but 1200 do not. You could join, but not all progress would arrive.",
		"Turn off any VPN or tunnel, or raise its MTU to 1280 or more. If friends see the same, the fault is at the relay's end.",
	},
	NotForwarded: {problem, "The relay passed no message from one player to another.", "Tell whoever runs it: it may be overloaded."},
	SizeUntested: {untested, "Large datagrams could not be tested.", "Try again in a minute, once anything above is mended."},

	OutOfTime: {untested, "Time ran out here, since the steps so far were slow.", "Close other programs and try again, with the relay's IP address if you gave its name."},
}
