package report_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/features"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// hostile is text that would act on a page, XML, Markdown or a terminal.
const hostile = "<img src=x onerror=alert(1)></script></dd>\"'&amp; ]]> |`*_a_[b](c) \x1b[2J\x00\xff\u202eabc\uffff שלום Z\u0351\u0351\u0351\u0351\u0351\u0351\nFAIL"

func suite(t testing.TB) *catalog.Catalog {
	c, err := catalog.Load(features.Files)
	require.NoError(t, err)
	return c
}

// runOf gives the scenarios that a pattern selects these verdicts in turn, and a pass once they run out.
func runOf(t testing.TB, only catalog.Pattern, text string, verdicts ...catalog.Verdict) *report.Report {
	scenarios, err := catalog.Select(suite(t).Scenarios(), []catalog.Pattern{only})
	require.NoError(t, err)
	r := &report.Report{Subject: text, Notes: []string{text}, Began: time.Unix(1e9, 0), Rerun: func(s *catalog.Scenario) string { return text + " --only " + s.ID }}
	for i, s := range scenarios {
		result := run.Result{Scenario: s, Verdict: catalog.Pass, Attempts: 1}
		if i < len(verdicts) && verdicts[i] != catalog.Pass {
			result.Verdict, result.Reason, result.Step = verdicts[i], text, &s.Steps[len(s.Steps)-1]
			result.Mismatch = catalog.Mismatch{Expected: text, Came: text}
			record := exchange(text)
			result.Datagrams, result.Frames = record.Last(24), record.Frames()
			result.Secret, _ = secret.Draw(rand.NewChaCha8([32]byte{}))
		}
		r.Results = append(r.Results, result)
	}
	return r
}

func exchange(text string) (record trace.Recorder) {
	datagram := func(kind wire.Type, payload []byte) []byte {
		return wire.Datagram{Header: wire.Header{Version: wire.ProtocolVersion, Type: kind}, Payload: payload}.Append(nil)
	}
	name := text[:min(len(text), wire.MaxName)]
	for i, frame := range []trace.Frame{
		{Player: "game", Sent: true, Bytes: datagram(wire.TypeConnect, wire.Connect{Name: name}.Append(nil))},
		{Player: "game", Bytes: datagram(wire.TypeRoster, wire.Roster{{Member: 1, Name: name}}.Append(nil))},
		{Player: "game", Bytes: datagram(wire.TypePong, []byte("keep")), Routine: true},
		{Player: "game", Bytes: datagram(wire.TypeData, nil), Note: "Mira: session 0001 " + text},
		{Player: "game", Bytes: datagram(wire.TypeData, nil), Note: name + ": session 0002"},
		{Player: text, Sent: true, Bytes: []byte(text)},
	} {
		frame.At = time.Duration(i) * time.Millisecond
		record.Add(frame)
	}
	return record
}

func written(t testing.TB, write func(io.Writer) error) string {
	var out bytes.Buffer
	require.NoError(t, write(&out))
	return out.String()
}

// BenchmarkWriting has every scenario of the suite fail.
func BenchmarkWriting(b *testing.B) {
	r := runOf(b, "*", "some words", slices.Repeat([]catalog.Verdict{catalog.Fail}, 1e4)...)
	for name, write := range map[string]func(io.Writer) error{
		"json": r.WriteJSON, "junit": r.WriteJUnit,
		"html":     func(out io.Writer) error { return r.WriteHTML(out, features.Files) },
		"captures": func(io.Writer) error { return r.SaveCaptures(b.TempDir()) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, write(io.Discard))
			}
		})
	}
}
