package subject

import (
	"slices"
	"strings"
	"sync"

	"example.com/coopspec/reference/wire"
)

const (
	keptOutput = 64 << 10
	shownLines = 30
	shownBytes = 300 // of a line
)

// output keeps the end of what a subject prints. It never blocks the subject for long.
type output struct {
	mutex sync.Mutex
	text  []byte
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.text = append(o.text, p...); len(o.text) > 2*keptOutput {
		o.text = slices.Delete(o.text, 0, len(o.text)-keptOutput)
	}
	return len(p), nil
}

// Log returns what is kept.
func (o *output) Log() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return string(o.text)
}

// LastOutput is for the end of an error message.
func (o *output) LastOutput() string {
	text := strings.TrimSpace(o.Log())
	if text == "" {
		return "It printed nothing."
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	lines = lines[max(0, len(lines)-shownLines):]
	for i, line := range lines {
		lines[i] = "  | " + wire.Clean(line, shownBytes)
	}
	return "Its last output:\n" + strings.Join(lines, "\n")
}
