// Package render writes the report of a capture as text, JSON or a web page.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/coopspec/conformance/capture"
	"example.com/coopspec/conformance/catalog"
)

// JSON writes the whole report.
func JSON(out io.Writer, r *capture.Report) error { return json.NewEncoder(out).Encode(r) }

// Required counts the findings of required rules.
func Required(r *capture.Report) (n int) {
	for _, f := range r.Findings {
		if f.Level == catalog.Required {
			n++
		}
	}
	return n
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func overview(r *capture.Report) string {
	return fmt.Sprintf("%s over %v, from %s. The co-op protocol has %s in %s.", count(int(r.Frames), "frame"), r.Seconds,
		r.Began.Format("2006-01-02 15:04:05 MST"), count(r.Datagrams, "datagram"), count(len(r.Rooms), "room"))
}

func verdict(r *capture.Report) string {
	if len(r.Findings) == 0 {
		return "No frame breaks a rule."
	}
	return fmt.Sprintf("The traffic breaks rules: %d required, %d advisory.", Required(r), len(r.Findings)-Required(r))
}

func title(room *capture.Room) string {
	const shown = 3
	ids := strings.Join(room.IDs[:min(shown, len(room.IDs))], ", then ")
	if len(room.IDs) > shown {
		ids += fmt.Sprintf(" and %d more ids", len(room.IDs)-shown)
	}
	return fmt.Sprintf("Room %s on %s", ids, room.Relay)
}

func frames(f *capture.Finding) string {
	var words []string
	for _, frame := range f.Frames {
		words = append(words, fmt.Sprint("#", frame))
	}
	if more := f.Count - len(f.Frames); more > 0 {
		words = append(words, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(words, " ")
}

// The name comes last, since a terminal's columns cannot be counted for every script.
var trafficHeadings = []string{"Sent", "Received", "To relay, ms", "To player, ms", "PINGs lost", "Its messages lost", "Copies to it lost", "Repeats"}

func trafficRow(p *capture.Player) []string {
	return []string{
		traffic(p.Sent), traffic(p.Received), trips(p.ToRelay), trips(p.ToPlayer), loss(p.Pings), messages(p), loss(p.Copies), strconv.Itoa(p.Repeats),
	}
}

const none = "-"

func traffic(t capture.Traffic) string {
	if t.Datagrams == 0 {
		return none
	}
	return fmt.Sprintf("%d, %.1f kB", t.Datagrams, float64(t.Bytes)/1000)
}

func trips(t capture.Trips) string {
	switch t.Count {
	case 0:
		return none
	case 1:
		return fmt.Sprintf("%.1f", t.Mean)
	}
	return fmt.Sprintf("%.1f (%.1f to %.1f)", t.Mean, t.Min, t.Max)
}

func loss(l capture.Loss) string {
	if l.Due == 0 {
		return none
	}
	return fmt.Sprintf("%d/%d, %.0f%%", l.Missing, l.Due, 100*float64(l.Missing)/float64(l.Due))
}

// messages gives no loss for a player seen through copies alone: its gaps are also what it sent to others.
func messages(p *capture.Player) string {
	if len(p.Addresses) == 0 {
		return fmt.Sprint(p.Messages.Due-p.Messages.Missing, " seen")
	}
	return loss(p.Messages)
}

func lastDigest(d *capture.Digest) string {
	if d == nil {
		return "no digest"
	}
	text := fmt.Sprintf("last digest #%d: schema %s, %s above 0, total %s", d.Frame, d.Schema, count(d.Sums, "sum"), d.Total)
	if !d.Explained {
		text += " (other than this capture's flags and records add up to)"
	}
	return text
}

// flagLines puts each category's flags on a line, with runs of hashes joined.
func flagLines(flags []*capture.Flag) (lines []string) {
	const shown = 12
	for len(flags) > 0 {
		var words []string
		category, n := flags[0].Category, 0
		for n < len(flags) && flags[n].Category == category {
			run := flagRun(flags[n:])
			word := flags[n].Hash
			if run > 1 {
				word += " to " + flags[n+run-1].Hash
			} else if flags[n].Value != 1 {
				word += fmt.Sprint("=", flags[n].Value)
			}
			words, n = append(words, word), n+run
		}
		if len(words) > shown {
			words = append(words[:shown], "and more: see --json")
		}
		lines, flags = append(lines, fmt.Sprintf("%s, %s: %s", category, count(n, "flag"), strings.Join(words, ", "))), flags[n:]
	}
	return lines
}

// flagRun counts the flags at the front that are 1 and have hashes in a row.
func flagRun(flags []*capture.Flag) (n int) {
	first, _ := strconv.ParseUint(flags[0].Hash, 16, 32) // the analysis wrote it
	for n < len(flags) && flags[n].Value == 1 && flags[n].Category == flags[0].Category && flags[n].Hash == fmt.Sprintf("%08x", first+uint64(n)) {
		n++
	}
	return max(n, 1)
}

// usedPools leaves out those that never held anything.
func usedPools(s *capture.Sealed) (used []*capture.Pool) {
	for _, p := range s.Pools {
		if len(p.Steps) > 1 || p.Value != 0 {
			used = append(used, p)
		}
	}
	return used
}

func poolLine(p *capture.Pool) string {
	const shown = 16
	var words []string
	if len(p.Steps) > shown {
		words = append(words, count(len(p.Steps)-shown, "earlier value"))
	}
	for _, step := range p.Steps[max(0, len(p.Steps)-shown):] {
		word := fmt.Sprintf("%d at %v", step.Value, step.Seconds)
		if step.Twice > 0 {
			word += fmt.Sprintf(" (%d duplicated)", step.Twice)
		}
		words = append(words, word)
	}
	return fmt.Sprintf("%s %s ends at %d: %s", p.Category, p.Hash, p.Value, strings.Join(words, ", "))
}
