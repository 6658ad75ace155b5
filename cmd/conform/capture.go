package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"example.com/coopspec/conformance/capture"
	"example.com/coopspec/conformance/capture/packets"
	"example.com/coopspec/conformance/capture/render"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/reference/secret"
)

// captureMemory is the collector's target, which leaves the program's own code room within 100 MB.
const captureMemory = 52 << 20

type captureCommand struct {
	// Files is a list so that the parser does not repeat a misplaced secret in its complaint.
	Files  []string `arg:"" name:"file" help:"One pcap or pcapng file, taken at a player or at the relay."`
	Secret string   `env:"NX2NAVI_COOP_ROOM" placeholder:"SECRET" help:"The room's secret, to read its messages too. Other users of the machine can see a flag, so prefer the variable."`
	JSON   string   `name:"json" placeholder:"FILE" help:"Also write the report as JSON."`
	HTML   string   `name:"html" placeholder:"FILE" help:"Also write it as one web page, with a timeline."`
}

func (c *captureCommand) Help() string {
	return "Exit status: 0 no required rule is broken, 1 one is, 2 the file or the secret is no use."
}

func (c *captureCommand) Validate() error {
	if len(c.Files) != 1 {
		return errors.New("give one FILE; a secret goes after --secret, in quotes if it has spaces")
	}
	if _, err := secret.Parse(c.Files[0]); err == nil {
		return errors.New("FILE looks like a room's secret; give the capture there, and the secret after --secret")
	}
	return errors.Join(checkOutputs(c.JSON, c.HTML), spareCaptures(c.JSON, c.HTML))
}

// spareCaptures refuses to write over a capture.
func spareCaptures(paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := os.Open(path); err == nil {
			_, err = packets.NewReader(file)
			if _ = file.Close(); err == nil {
				return fmt.Errorf("%s is a capture, and would be lost; name another file to write", path)
			}
		}
	}
	return nil
}

func (c *captureCommand) Run(s *session) error {
	debug.SetMemoryLimit(captureMemory)
	r, err := c.read(s)
	if render.Required(r) > 0 {
		s.status = report.Fails
	}
	as := func(write func(io.Writer, *capture.Report) error) func(io.Writer) error {
		return func(out io.Writer) error { return write(out, r) }
	}
	return errors.Join(err, writeFile(c.JSON, as(render.JSON)), writeFile(c.HTML, as(render.HTML)), render.Text(os.Stdout, r))
}

// read always returns a report, so that no earlier one is taken for this run's.
func (c *captureCommand) read(s *session) (_ *capture.Report, err error) {
	options := capture.Options{Suite: s.suite}
	if c.Secret != "" {
		if options.Secret, err = secret.Parse(c.Secret); err != nil {
			return capture.Failed(fmt.Errorf("--secret or NX2NAVI_COOP_ROOM: %w", err))
		}
	}
	file, err := os.Open(c.Files[0])
	if err != nil {
		return capture.Failed(fmt.Errorf("cannot read the capture: %w", errors.Unwrap(err))) // a file may be named after its secret
	}
	defer func() { _ = file.Close() }()
	defer context.AfterFunc(s.ctx, func() { _ = file.Close() })() // ends the wait on a pipe

	var source io.Reader = file
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && term.IsTerminal(int(os.Stderr.Fd())) {
		bar := progressbar.NewOptions64(info.Size(), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowBytes(true),
			progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetWidth(30))
		defer func() { _ = bar.Finish() }()
		source = io.TeeReader(file, bar)
	}
	r, err := capture.Read(s.ctx, source, options)
	if errors.Is(err, capture.ErrWrongSecret) && c.Secret == os.Getenv("NX2NAVI_COOP_ROOM") {
		err = fmt.Errorf("%w. This one came from NX2NAVI_COOP_ROOM", err)
	}
	return r, errors.Join(err, context.Cause(s.ctx))
}
