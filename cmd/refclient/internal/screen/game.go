package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
)

const (
	// freshTime is how long a value from the room is marked.
	freshTime   = 5 * time.Second
	maxArrivals = 8
	maxQuery    = 40
	// unsharedLimit is how far a count without a limit is played.
	unsharedLimit = 999
)

// gamePane is the player's save, with hands to play it.
type gamePane struct {
	world    World
	watching bool
	rows     []game.Row
	things   []*thing
	byHash   map[message.Hash]*thing

	found     []*thing // by the query
	query     menu.Entry
	searching bool
	at        int
	scroll    scroller

	arrivals []arrival // oldest first
}

type arrival struct {
	at    node.Time
	hash  message.Hash
	value int32
}

func (p *gamePane) arrived(now node.Time, hash message.Hash, value int32) {
	p.arrivals = append(p.arrivals[max(len(p.arrivals)+1-maxArrivals, 0):], arrival{now, hash, value})
}

func (p *gamePane) followWorld() {
	rows := p.world.Rows()
	if len(rows) == len(p.rows) && (len(rows) == 0 || &rows[0] == &p.rows[0]) {
		return
	}
	p.rows, p.things, p.byHash = rows, arrange(rows, p.watching), make(map[message.Hash]*thing, len(rows))
	for _, t := range p.things {
		p.byHash[t.Hash] = t
	}
	p.search()
}

func (p *gamePane) search() {
	p.found = p.things
	if query := strings.ToLower(strings.TrimSpace(p.query.Text())); query != "" {
		p.found = slices.DeleteFunc(slices.Clone(p.things), func(t *thing) bool {
			return !strings.Contains(strings.ToLower(t.label), query) && (t.group != nil || !strings.HasPrefix(t.Hash.String(), query))
		})
	}
	p.move(0)
}

func (p *gamePane) edit(text string, input menu.Input) {
	switch p.query.Limit = maxQuery; {
	case text != "":
		p.query.Type(text)
	case input == menu.Cancel:
		p.query, p.searching = menu.Entry{}, false
	case input == menu.Confirm || input == menu.Down:
		p.searching = false
	default:
		p.query.Press(input)
	}
	p.at = 0
	p.search()
}

func (p *gamePane) move(by int) { p.at = max(min(p.at+by, len(p.found)-1), 0) }

func (p *gamePane) press(input menu.Input) error {
	p.move(map[menu.Input]int{menu.Up: -1, menu.Down: 1, menu.First: -len(p.found), menu.Last: len(p.found)}[input])
	switch {
	case input == menu.Cancel && p.query.Text() != "":
		p.edit("", input)
	case len(p.found) == 0 || p.watching:
	case input == menu.Confirm || input == menu.Right:
		return p.play(p.found[p.at], 1)
	case input == menu.Left && p.found[p.at].spendable():
		return p.play(p.found[p.at], -1)
	}
	return nil
}

func (p *gamePane) play(t *thing, direction int32) error {
	if t.group != nil {
		next := slices.IndexFunc(t.group, func(t *thing) bool { return p.world.Value(t.Hash) == 0 })
		t = t.group[max(next, 0)]
	}
	has, most := p.world.Value(t.Hash), cmp.Or(int32(t.Limit), unsharedLimit)
	if capacity := p.world.Value(t.Capacity); t.Capacity != 0 && capacity > 0 {
		most = min(most, capacity)
	}
	return p.world.Set(t.Hash, max(min(has+direction*t.step, max(most, has)), 0))
}

func (p *gamePane) hint() string {
	if len(p.found) == 0 || p.watching {
		return ""
	}
	switch t := p.found[p.at]; {
	case t.group != nil:
		return "Enter takes the next one that you lack."
	case t.Unshared:
		return fmt.Sprintf("%s stays in your save, whatever the rules.", t.Hash)
	case t.spendable():
		return fmt.Sprintf("%s, %s: → picks up %d, ← spends %[3]d.", t.Hash, t.Category, t.step)
	default:
		return fmt.Sprintf("%s, %s: once you have it, it stays.", t.Hash, t.Category)
	}
}

func (p *gamePane) draw(now node.Time, width, height int, active bool) []string {
	p.followWorld()
	inner := width - boxWidth
	var lines []string
	if p.searching {
		lines = append(lines, drawEntry("/", p.query, inner))
	} else if p.query.Text() != "" {
		lines = append(lines, accent.Render(spread("/"+p.query.Text(), fmt.Sprint(len(p.found), " found"), inner)))
	}
	feed := p.feed(min(height/4, maxArrivals), inner)
	room := height - boxHeight - len(lines) - len(feed)
	top := p.scroll.follow(p.at, p.at+1, len(p.found), room)
	for i, t := range p.found[top:min(top+room, len(p.found))] {
		style, value := ordinary, p.valueOf(t)
		if slices.ContainsFunc(p.arrivals, func(a arrival) bool { return a.hash == t.Hash && now.Sub(a.at) < freshTime }) {
			style, value = fresh, "• "+value
		}
		lines = append(lines, item(style, t.label, value, active && !p.searching && top+i == p.at, inner))
	}
	if len(p.found) == 0 {
		lines = append(lines, faint.Render("  Nothing here."))
	}
	return box(map[bool]string{false: "Game", true: "Held for the room"}[p.watching], more(top, len(p.found), room), append(padded(lines, height-boxHeight-len(feed)), feed...), width, height, active)
}

func (p *gamePane) valueOf(t *thing) string {
	if t.group == nil {
		return t.says(p.world.Value(t.Hash))
	}
	has := 0
	for _, member := range t.group {
		if p.world.Value(member.Hash) != 0 {
			has++
		}
	}
	return fmt.Sprint(has, "/", len(t.group))
}

func (t *thing) says(value int32) string {
	switch {
	case t.IsCount:
		return fmt.Sprint(value)
	case value != 0:
		return t.on
	}
	return "-"
}

// feed lists the latest values from the room.
func (p *gamePane) feed(count, width int) []string {
	if len(p.arrivals) == 0 {
		return nil
	}
	lines := []string{heading.Render("From the room")}
	for _, a := range p.arrivals[max(len(p.arrivals)-count, 0):] {
		if t := p.byHash[a.hash]; t != nil {
			lines = append(lines, item(fresh, t.label, t.says(a.value), false, width))
		}
	}
	return lines
}
