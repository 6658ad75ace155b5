package game

import (
	"fmt"
	"strings"

	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/menu"
)

// heldRepeats is what a terminal makes of a key that is held for two seconds.
const heldRepeats = 60

// useMenu gives the tab an adapter's input, and returns the page that follows. The tab is drawn only here.
func (g *Game) useMenu(c adapter.Command) (*adapter.Page, error) {
	defer g.touch()
	switch c.Press {
	case "", adapter.Tab: // the tab has no use for that key
	case adapter.Close:
		g.tab.Close()
	case adapter.Hold:
		for range heldRepeats {
			g.tab.Press(g.now, menu.Confirm)
			g.tab.Draw(g.now)
		}
	case adapter.Up, adapter.Down, adapter.Left, adapter.Right, adapter.Confirm, adapter.Cancel:
		g.tab.Press(g.now, menu.Input(c.Press))
	default:
		return nil, fmt.Errorf("%q is no button of the menu", c.Press)
	}
	if c.Type != "" {
		g.tab.Type(c.Type)
	}
	if c.Paste != "" {
		g.tab.Paste(c.Paste)
	}
	return describe(g.tab.Draw(g.now)), nil
}

func describe(page menu.Page) *adapter.Page {
	shown := &adapter.Page{Screen: string(page.Screen), Status: page.Status.Text, Notes: page.Notes}
	for i, r := range page.Rows {
		row := adapter.Row{Kind: string(r.Kind), Member: int(r.Seat.Member), Focused: i == page.Focus}
		row.Text, _ = wording(strings.TrimSpace(r.Label+" "+r.Value), r.Details)
		if r.Key != 0 {
			row.Key = r.Key.String()
		}
		if r.Kind == menu.RuleRow {
			row.Category = r.Category.String()
		}
		shown.Rows = append(shown.Rows, row)
	}
	if w := page.Window; w != nil {
		shown.Window = &adapter.Window{Kind: string(w.Kind), Acting: w.OnActing, Greyed: w.Greyed}
		shown.Window.Text, shown.Window.Says = wording(w.Title, w.Lines)
	}
	if f := page.Field; f != nil {
		shown.Window = &adapter.Window{Kind: string(f.Kind), Text: f.Text()}
		_, shown.Window.Says = wording(f.Title, f.Lines)
	}
	return shown
}

func wording(heading string, lines []menu.Line) (text string, topics []string) {
	text = heading
	for _, line := range lines {
		if text += "\n" + line.Text; line.Topic != "" {
			topics = append(topics, string(line.Topic))
		}
	}
	return text, topics
}
