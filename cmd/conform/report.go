package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/coopspec/conformance/report"
	"example.com/coopspec/features"
)

// reportFiles are written on every exit status, so that no earlier report is taken for this run's.
type reportFiles struct {
	JSON  string `name:"json" placeholder:"FILE" help:"Write the report as JSON, whatever the exit status."`
	JUnit string `name:"junit" placeholder:"FILE" help:"Write it as JUnit XML, for a CI system."`
	HTML  string `name:"html" placeholder:"FILE" help:"Write it as one web page, with a diagram of each failure."`
}

func (f reportFiles) write(r *report.Report) error {
	page := func(out io.Writer) error { return r.WriteHTML(out, features.Files) }
	return errors.Join(writeFile(f.JSON, r.WriteJSON), writeFile(f.JUnit, r.WriteJUnit), writeFile(f.HTML, page))
}

// reportUsageError writes the reports that a refused command line asks for.
func reportUsageError(args []string, err error) {
	if refused, ok := errors.AsType[*kong.ParseError](err); ok && refused.Context.Selected() != nil {
		if _, judges := refused.Context.Selected().Target.Interface().(interface{ write(*report.Report) error }); !judges {
			return // its --json may mean something else
		}
	}
	files := reportFiles{JSON: valueIn(args, "--json"), JUnit: valueIn(args, "--junit"), HTML: valueIn(args, "--html")}
	_ = files.write(&report.Report{Err: err}) // the usage error is the one to show
}

func valueIn(args []string, flag string) string {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			return value
		}
		if arg == flag && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			return args[i+1]
		}
	}
	return ""
}

// checkOutputs finds what would go wrong now, and not after a run of minutes. An empty path is no output.
func checkOutputs(paths ...string) error {
	for i, path := range paths {
		if path == "" {
			continue
		}
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("cannot write %s; make its folder first: %w", path, err)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder; name a file in it", path)
		}
		if slices.ContainsFunc(paths[:i], func(other string) bool { return filepath.Clean(other) == filepath.Clean(path) }) {
			return fmt.Errorf("two flags name %s; give each a file of its own", path)
		}
	}
	return nil
}

func writeFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}

type reportCommand struct {
	Reports []string `arg:"" name:"report" help:"What --json wrote for a run. NAME=FILE gives it another name than the file's."`
	JSON    string   `name:"json" placeholder:"FILE" help:"Also write the comparison as JSON."`
	HTML    string   `name:"html" placeholder:"FILE" help:"Also write it as one web page."`
}

func (c *reportCommand) Validate() error {
	for _, path := range []string{c.JSON, c.HTML} {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if _, err := readRun(path); err == nil {
			return fmt.Errorf("%s is the report of a run, and would be lost; --json and --html each take a FILE to write", path)
		}
	}
	return checkOutputs(c.JSON, c.HTML)
}

func (c *reportCommand) Run(s *session) error {
	comparison := report.Comparison{Suite: s.suite}
	for _, arg := range c.Reports {
		name, path := nameAndPath(arg)
		saved, err := readRun(path)
		if err != nil {
			return err
		}
		if err = comparison.Add(name, saved); err != nil {
			return fmt.Errorf("%s: %w; write NAME=FILE to tell them apart", path, err)
		}
	}
	comparison.WriteMarkdown(os.Stdout)
	return errors.Join(writeFile(c.JSON, comparison.WriteJSON), writeFile(c.HTML, comparison.WriteHTML))
}

func nameAndPath(arg string) (name, path string) {
	if _, err := os.Stat(arg); err != nil {
		if name, path, _ = strings.Cut(arg, "="); name != "" && path != "" {
			return name, path
		}
	}
	return strings.TrimSuffix(filepath.Base(arg), filepath.Ext(arg)), arg
}

func readRun(path string) (*report.Saved, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; `conform relay` and `conform client` write a report with --json FILE", err)
	}
	defer func() { _ = file.Close() }()
	saved, err := report.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}
