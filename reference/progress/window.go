package progress

import "example.com/coopspec/reference/message"

const windowSize = 64

// window remembers the section counters taken from one member. Unlike the envelope's, it never starts again: these
// counters are signed, so nobody else can move it. The zero value admits any counter.
type window struct {
	highest message.SectionCounter
	taken   uint64 // bit n is for highest - n
}

// Rule section.once. Rule section.window.
func (w *window) admits(counter message.SectionCounter) bool {
	if counter > w.highest {
		return true
	}
	age := w.highest - counter
	return age < windowSize && w.taken>>age&1 == 0
}

func (w *window) take(counter message.SectionCounter) {
	if counter > w.highest {
		w.taken <<= counter - w.highest
		w.highest = counter
	}
	w.taken |= 1 << (w.highest - counter)
}
