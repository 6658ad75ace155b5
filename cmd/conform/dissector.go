package main

import (
	"os"

	"example.com/coopspec/conformance/capture/dissector"
)

type dissectorCommand struct {
	File string `arg:"" optional:"" help:"Where to write it, such as nx2coop.lua (default: standard output)."`
}

func (c *dissectorCommand) Run() error {
	if c.File == "" {
		return dissector.Write(os.Stdout)
	}
	if err := checkOutputs(c.File); err != nil {
		return err
	}
	if err := spareCaptures(c.File); err != nil {
		return err
	}
	return writeFile(c.File, dissector.Write)
}
