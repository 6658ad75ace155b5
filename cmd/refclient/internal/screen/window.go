package screen

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"example.com/coopspec/reference/menu"
)

const maxWindowWidth = 80

// drawModal draws a window on an empty screen, so that nothing else looks as if it took keys.
func (s *Screen) drawModal(screenWidth, height int) []string {
	width := min(screenWidth, maxWindowWidth)
	inner := width - boxWidth
	var (
		title      string
		text, foot []string
	)
	switch w, f := s.page.Window, s.page.Field; {
	case s.helping:
		title, text = "Keys", help
	case w != nil:
		title, text, foot = w.Title, wrapLines(w.Lines, inner), []string{"", buttons(w, inner)}
	default:
		title, text = f.Title, append([]string{drawEntry("> ", f.Entry, inner), ""}, wrapLines(f.Lines, inner)...)
	}
	room := min(len(text), height-boxHeight-len(foot))
	s.window = max(min(s.window, len(text)-room), 0)
	lines := slices.Concat(text[s.window:s.window+room], foot)
	boxed := box(title, more(s.window, len(text), room), lines, width, len(lines)+boxHeight, true)
	for i := range boxed {
		boxed[i] = strings.Repeat(" ", (screenWidth-width)/2) + boxed[i]
	}
	return padded(append(make([]string, (height-len(boxed))/2), boxed...), height)
}

func wrapLines(lines []menu.Line, width int) (wrapped []string) {
	for _, line := range lines {
		wrapped = append(wrapped, wrapLine(line, ordinary, "", width)...)
	}
	return wrapped
}

func buttons(w *menu.Window, width int) string {
	button := func(label string, focused bool) string {
		if focused {
			return selected.Render("▸[ " + label + " ]")
		}
		return " [ " + label + " ]"
	}
	acting := button(w.Acting, w.OnActing)
	if w.Greyed {
		acting = faint.Render(" ( " + w.Acting + ": not yet )")
	}
	both := button(w.Safe, !w.OnActing) + "   " + acting
	return strings.Repeat(" ", max(width-ansi.StringWidthWc(both), 0)/2) + both
}

// drawEntry keeps the caret in sight.
func drawEntry(prompt string, e menu.Entry, width int) string {
	hidden := len(prompt) + ansi.StringWidthWc(e.Before) + 2 - width
	before, after := ansi.TruncateLeftWc(e.Before, hidden, "…"), e.After
	if after == "" {
		return prompt + before + "█"
	}
	_, size := utf8.DecodeRuneInString(after)
	return prompt + before + selected.Render(after[:size]) + after[size:]
}
