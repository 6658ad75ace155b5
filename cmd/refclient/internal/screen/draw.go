package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/coopspec/reference/menu"
)

const (
	minWidth, minHeight = 40, 12
	// twoPanes is the least width at which both panes are shown.
	twoPanes     = 76
	maxCoopWidth = 62
	maxGameWidth = 58
)

func (s *Screen) tooSmall() bool { return s.width < minWidth || s.height < minHeight }

func (s *Screen) draw() string {
	if s.tooSmall() {
		s.Tab.Close()
		return strings.Join(wrap(ordinary, "", fmt.Sprintf("refclient needs %dx%d or more.", minWidth, minHeight), s.width), "\n")
	}
	width := min(s.width, maxCoopWidth+maxGameWidth)
	s.page = s.Tab.Draw(s.Network.Now())
	top := []string{spread(" "+bold.Render("refclient")+" · "+harmless(s.page.Player), s.link(), width)}
	if s.Guide != nil {
		advice := s.Guide(s.page)
		if s.page = s.Tab.Draw(s.Network.Now()); advice != "" && !s.modal() && s.height >= 2*minHeight {
			top = append(top, wrap(fresh, " » ", advice, width)...)
		}
	}
	bottom := wrapLine(s.page.Status, ordinary, " ", width)
	bottom = bottom[:min(len(bottom), s.height/4)]
	if !s.modal() {
		bottom = append(bottom, faint.Render(fit(" "+harmless(s.hint()), width)))
	}
	bottom = append(bottom, accent.Render(fit(" "+s.keyHelp(), width)))
	return strings.Join(slices.Concat(top, s.body(width, s.height-len(top)-len(bottom)), bottom), "\n")
}

func (s *Screen) modal() bool { return s.helping || s.page.Window != nil || s.page.Field != nil }

func (s *Screen) link() string {
	l := s.page.Link
	if s.page.Screen != menu.InRoom || l.Answered == 0 && l.Lost == 0 {
		return ""
	}
	style := faint
	if l.Lost > 0 {
		style = alarm
	}
	trip := l.RoundTrip.Round(time.Millisecond).Milliseconds()
	return style.Render(fmt.Sprintf("round trip %d ms · loss %d%% ", trip, 100*l.Lost/(l.Answered+l.Lost)))
}

func (s *Screen) hint() string {
	if s.inGame && s.page.Rows[0].Kind == menu.OfferRow {
		return "The room waits for your answer: press Tab."
	} else if s.inGame {
		return s.game.hint()
	}
	row := s.page.Rows[s.page.Focus]
	return cmp.Or(row.Greyed, row.Hint)
}

func (s *Screen) body(width, height int) []string {
	if s.page.Window == nil {
		s.window = 0
	}
	switch {
	case s.modal():
		return s.drawModal(width, height)
	case width < twoPanes && s.inGame:
		return s.game.draw(s.Network.Now(), width, height, true)
	case width < twoPanes:
		return s.drawCoop(width, height)
	}
	left := min(width*3/5+1, maxCoopWidth)
	lines := s.drawCoop(left, height)
	for i, line := range s.game.draw(s.Network.Now(), width-left, height, s.inGame) {
		lines[i] += line
	}
	return lines
}

func (s *Screen) drawCoop(width, height int) []string {
	var (
		lines, notes []string
		first, end   int // of the focused row, with its heading and details
		section      string
		inner        = width - boxWidth
	)
	for i, row := range s.page.Rows {
		began := len(lines)
		if row.Section != section {
			section, lines = row.Section, append(lines, heading.Render(row.Section))
		}
		lines = append(lines, drawRow(row, i == s.page.Focus && !s.inGame, inner)...)
		if i == s.page.Focus {
			first, end = began, len(lines)
		}
	}
	for _, note := range s.page.Notes[max(len(s.page.Notes)-height/5, 0):] {
		notes = append(notes, fresh.Render("• "+harmless(note)))
	}
	room := height - boxHeight - len(notes)
	top := s.coop.follow(first, end, len(lines), room)
	return box("Co-op", more(top, len(lines), room), append(padded(lines[top:], room), notes...), width, height, !s.inGame)
}

func drawRow(row menu.Row, focused bool, width int) []string {
	style, value := ordinary, row.Value
	switch {
	case row.Greyed != "":
		style = faint
	case row.Kind == menu.OfferRow:
		style = alarm.Bold(true)
	case row.Kind == menu.RuleRow:
		value = "‹ " + value + " ›"
	}
	lines := []string{item(style, row.Label, value, focused, width)}
	for _, detail := range row.Details {
		lines = append(lines, wrapLine(detail, faint, "    ", width)...)
	}
	return lines
}
