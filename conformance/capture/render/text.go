package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"example.com/coopspec/conformance/capture"
)

// Text writes the report for a terminal. What a reader must not miss comes last.
func Text(to io.Writer, r *capture.Report) error {
	out := bufio.NewWriter(to)
	if r.Datagrams > 0 {
		fmt.Fprintln(out, overview(r))
	}
	for _, room := range r.Rooms {
		writeRoom(out, room)
	}
	if len(r.Outsiders) > 0 {
		fmt.Fprintln(out, "\nGames that did not get in")
	}
	for _, o := range r.Outsiders {
		writeLine(out, o.Moment, fmt.Sprintf("%q at %s sends %s to %s. %s", o.Name, o.Address, count(o.Connects, "CONNECT"), o.Relay, o.Text))
	}
	for _, f := range r.Findings {
		fmt.Fprintf(out, "\nBROKEN %s (%s): %s\n  by      %s", f.Rule, f.Level, f.Sentence, f.By)
		if f.Room != "" {
			fmt.Fprintf(out, ", in room %s", f.Room)
		}
		fmt.Fprintf(out, "\n  frames  %s\n  first   at %v, %s\n          %s\n", frames(f), f.Seconds, f.Text, f.Datagram)
	}
	if r.Datagrams > 0 {
		fmt.Fprintln(out)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(out, note)
	}
	if r.Datagrams > 0 {
		fmt.Fprintln(out, verdict(r))
	}
	return out.Flush()
}

func writeLine(out io.Writer, m capture.Moment, text string) {
	fmt.Fprintf(out, "  %9v  %-8s %s\n", m.Seconds, fmt.Sprint("#", m.Frame), text)
}

func writeRoom(out io.Writer, room *capture.Room) {
	fmt.Fprintf(out, "\n%s\n", title(room))
	for _, e := range room.Events {
		writeLine(out, e.Moment, strings.TrimLeft(e.Player+" ", " ")+e.Text)
	}

	if len(room.Disconnects) > 0 {
		fmt.Fprintln(out, "\nDisconnects")
	}
	for _, d := range room.Disconnects {
		fmt.Fprintf(out, "  %s at %v, %s: %s", d.Player, d.Seconds, d.Cause, d.Text)
		if d.Back.Seen() {
			fmt.Fprintf(out, " Back at %v.", d.Back.Seconds)
		}
		fmt.Fprintln(out)
		for _, e := range d.Evidence {
			writeLine(out, e.Moment, e.Text)
		}
	}

	fmt.Fprintln(out, "\nTraffic")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "  %s\tPlayer\n", strings.Join(trafficHeadings, "\t"))
	for _, p := range room.Players {
		fmt.Fprintf(table, "  %s\t%s\n", strings.Join(trafficRow(p), "\t"), p.Label)
	}
	_ = table.Flush() // out keeps the error

	if room.Sealed != nil {
		writeSealed(out, room)
	}
}

func writeSealed(out io.Writer, room *capture.Room) {
	fmt.Fprintln(out, "\nProgress")
	for _, p := range room.Players {
		if len(p.Keys) > 0 {
			fmt.Fprintf(out, "  %s, key %s, %s\n", p.Label, strings.Join(p.Keys, " and "), lastDigest(p.LastDigest))
		}
	}
	for _, line := range flagLines(room.Sealed.Flags) {
		fmt.Fprintln(out, " ", line)
	}
	for _, p := range usedPools(room.Sealed) {
		fmt.Fprintln(out, " ", poolLine(p))
	}
}
