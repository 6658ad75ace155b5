package playertest

import (
	"maps"
	"net/netip"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

// Game is a stand-in for a game: a player, and a save that takes each write at once. Its sessions are persistent.
type Game struct {
	*player.Player // of the present start
	Name           string
	Save           profile.Values
	Profile        *profile.Memory // outlasts a restart
	// Observe, if set, gets each event. It may give this game commands.
	Observe func(player.Event)
	// Hears, if set, is shown each datagram for this game, and says whether it arrives.
	Hears func(datagram []byte) bool

	room   *Room
	host   netip.Addr
	port   node.Port
	epoch  message.Epoch // of the rules in force
	cutOff bool          // the relay has restarted since the game entered
}

func (g *Game) start() {
	config := player.Config{
		Name: g.Name, Relay: node.At(relayAddress), Persistent: true, Profile: g.Profile,
		Random: g.room.fork(), Verify: g.room.checked.verify,
	}
	if g.room.Configure != nil {
		g.room.Configure(&config)
	}
	g.Player, g.epoch = must(player.New(g.room.declared, config)), 0
	g.port = must(g.room.Network.Attach(netip.AddrPortFrom(g.host, 0), running{g}))
}

// Load plays a copy of a save.
func (g *Game) Load(save profile.Values) {
	values := profile.Values{}
	maps.Copy(values, save)
	g.Save = values
	g.Player.Load(values)
}

// Set changes the save as play does. It panics for a hash that is not declared, or while no save is loaded.
func (g *Game) Set(hash message.Hash, value int32) {
	g.Save[hash] = must(value, g.Player.Set(hash, value))
}

// Add is Set for a gain, or below 0 for a spend.
func (g *Game) Add(hash message.Hash, change int32) { g.Set(hash, g.Save[hash]+change) }

// Restart exits with a goodbye, and starts again with the same profile and save, in no room.
func (g *Game) Restart() {
	g.TurnOff()
	running{g}.Wake(g.room.Network.Now(), g.port)
	g.Crash()
}

// Crash is Restart without the goodbye.
func (g *Game) Crash() {
	g.port.Close()
	g.start()
	g.Load(g.Save)
}

// Inject hands the game a datagram from the relay's address, as a forger on its path can.
func (g *Game) Inject(datagram []byte) {
	running{g}.Receive(g.room.Network.Now(), node.Endpoint{Remote: relayAddress}, datagram, g.port)
}

func (g *Game) frame() {
	for event := range g.Events() {
		switch event := event.(type) {
		case player.Write:
			g.Save[event.Hash] = event.Value
		case player.Sync:
			if rules, adopted := event.Event.(progress.RulesAdopted); adopted {
				g.epoch = rules.Epoch
			}
		case player.Session:
			if _, entered := event.Event.(session.Entered); entered {
				g.cutOff = false
			}
		}
		if g.Observe != nil {
			g.Observe(event)
		}
	}
}

// running is a game as the network sees it.
type running struct{ *Game }

func (g running) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	if g.Hears == nil || g.Hears(datagram) {
		g.Player.Receive(now, from, datagram, out)
		g.frame()
	}
}

func (g running) Wake(now node.Time, out node.Sender) {
	g.Player.Wake(now, out)
	g.frame()
}

// signatures spares each game the checks that another has made, which are most of a run's cost.
type signatures map[string]bool

const maxSignatures = 1 << 12

func (checked signatures) verify(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) bool {
	whole := string(slices.Concat(key[:], signature[:], signed))
	passes, known := checked[whole]
	if !known {
		if len(checked) == maxSignatures {
			clear(checked)
		}
		passes = eddsa.Verify(key, signed, signature)
		checked[whole] = passes
	}
	return passes
}
