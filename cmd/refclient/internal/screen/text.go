package screen

import (
	"math"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/wire"
)

// The styles use the terminal's own palette. None means anything that a mark or a word does not say too.
var (
	bold     = lipgloss.NewStyle().Bold(true)
	faint    = lipgloss.NewStyle().Faint(true)
	accent   = lipgloss.NewStyle().Foreground(lipgloss.Cyan)
	heading  = accent.Bold(true)
	alarm    = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	fresh    = lipgloss.NewStyle().Foreground(lipgloss.Green)
	selected = lipgloss.NewStyle().Reverse(true)
	ordinary = lipgloss.NewStyle()
)

// harmless is applied to every text from outside this package, so that none can move the cursor or reorder a line.
func harmless(text string) string { return wire.Clean(text, math.MaxInt) }

// fit makes a line exactly this many cells wide.
func fit(line string, width int) string {
	line = ansi.TruncateWc(line, width, "…")
	return line + strings.Repeat(" ", max(width-ansi.StringWidthWc(line), 0))
}

// spread puts two texts at the ends of a line. The left one gives way.
func spread(left, right string, width int) string {
	if right == "" {
		return fit(left, width)
	}
	return fit(left, max(width-ansi.StringWidthWc(right)-1, 0)) + " " + right
}

// wrap breaks a text into styled lines, with a mark before the first.
func wrap(style lipgloss.Style, mark, text string, width int) []string {
	indent := ansi.StringWidthWc(mark)
	// The library also breaks at a hyphen, which would cut a key in two.
	const joiner = "\u2011"
	lines := strings.Split(ansi.WrapWc(strings.ReplaceAll(harmless(text), "-", joiner), width-indent, ""), "\n")
	for i, line := range lines {
		lines[i], mark = style.Render(mark+strings.ReplaceAll(line, joiner, "-")), strings.Repeat(" ", indent)
	}
	return lines
}

func wrapLine(line menu.Line, style lipgloss.Style, indent string, width int) []string {
	switch {
	case line.Warning:
		return wrap(alarm, indent+"! ", line.Text, width)
	case line.Topic == menu.Command:
		return wrap(heading, indent+"  ", line.Text, width)
	}
	return wrap(style, indent, line.Text, width)
}

// item is a line that can have the focus.
func item(style lipgloss.Style, label, value string, focused bool, width int) string {
	mark := "  "
	if focused {
		mark, style = "▸ ", selected
	}
	return style.Render(mark + spread(harmless(label), harmless(value), width-2))
}

// A box's border and padding take this much.
const (
	boxWidth  = 4
	boxHeight = 2
)

// box draws a border around lines, with a title in its top and a footnote in its bottom.
func box(title, footnote string, lines []string, width, height int, active bool) []string {
	b, style, titleStyle := lipgloss.RoundedBorder(), faint, ordinary
	if active {
		b, style, titleStyle = lipgloss.ThickBorder(), accent, heading
	}
	edge := func(left, text, right string) string {
		if text != "" {
			text = " " + ansi.TruncateWc(text, width-6, "…") + " "
		}
		return style.Render(left+b.Top) + titleStyle.Render(text) + style.Render(strings.Repeat(b.Top, width-3-ansi.StringWidthWc(text))+right)
	}
	boxed, side := []string{edge(b.TopLeft, title, b.TopRight)}, style.Render(b.Left)
	for _, line := range padded(lines, height-boxHeight) {
		boxed = append(boxed, side+" "+fit(line, width-boxWidth)+" "+side)
	}
	return append(boxed, edge(b.BottomLeft, footnote, b.BottomRight))
}

// padded returns exactly this many lines.
func padded(lines []string, height int) []string {
	all := make([]string, max(height, 0))
	copy(all, lines)
	return all
}

// scroller is the first line that is shown of a list.
type scroller int

// follow scrolls as little as shows the lines from first up to end.
func (s *scroller) follow(first, end, count, height int) (top int) {
	top = max(min(max(int(*s), end-height), first, count-height), 0)
	*s = scroller(top)
	return top
}

// more says in which directions a list goes on.
func more(top, count, height int) string {
	var ways []string
	if top > 0 {
		ways = append(ways, "↑")
	}
	if top+height < count {
		ways = append(ways, "↓")
	}
	if ways == nil {
		return ""
	}
	return strings.Join(ways, "") + " more"
}
