package trace

import (
	"fmt"
	"strings"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// Sealed puts an opened message into one line that is safe to print.
func Sealed(stamp envelope.Stamp, m message.Message) string {
	head := fmt.Sprintf("session %s counter %d %s", number(stamp.Session), stamp.Counter, m.Kind)
	switch m.Kind {
	case message.KindDigest:
		if d, _, err := message.ParseDigest(m.Body); err == nil {
			return head + " " + digest(d)
		}
	case message.KindSection:
		if s, err := message.ParseSection(m.Body); err == nil {
			return head + " " + section(s)
		}
	}
	return fmt.Sprintf("%s of %d bytes", head, len(m.Body))
}

func digest(d message.Digest) string {
	text := fmt.Sprintf("of %q key %s", wire.CleanName(d.Identity.Name), number(message.IDOf(d.Identity.Key)))
	if d.Identity.Before != 0 {
		text += " after session " + number(d.Identity.Before)
	}
	if c := d.Charter; c != nil {
		return fmt.Sprintf("%s, charter %d by %s", text, c.Epoch, number(message.IDOf(c.Maker)))
	}
	return text + ", no charter"
}

func section(s message.Section) string {
	const shown = 2
	entries, _ := s.Entries() // those before a fault
	words := []string{fmt.Sprint(s.Counter)}
	for _, entry := range entries[:min(shown, len(entries))] {
		words = append(words, Entry(entry))
	}
	if len(entries) > shown {
		words = append(words, fmt.Sprintf("and %d more", len(entries)-shown))
	}
	return strings.Join(words, ", ")
}

// Entry puts a flag or a pool record into words.
func Entry(entry message.Entry) string {
	if r, isRecord := entry.(message.Record); isRecord {
		return fmt.Sprintf("%s %s of key %s: base %d gains %d spends %d", r.Category, r.Hash, number(message.IDOf(r.Key)), r.Base, r.Gains, r.Spends)
	}
	f := entry.(message.Flag)
	return fmt.Sprintf("%s %s = %d", f.Category, f.Hash, f.Value)
}
