package main

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/wire"
)

type restoreCommand struct {
	Copy    string `arg:"" optional:"" help:"The copy's name, or its number in the list. Without it, the copies are listed."`
	Profile string `placeholder:"DIR" help:"The profile. Default: refclient in your config folder."`
}

var copyMeanings = map[profile.CopyKind]string{
	profile.FirstCopy: "before a room", profile.LaterCopy: "before a room, again", profile.ReplacedCopy: "before a restore",
}

func (c *restoreCommand) Run() error {
	path, err := profilePath(c.Profile)
	if err != nil {
		return err
	}
	copies, err := profile.Backups(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case len(copies) == 0:
		return fmt.Errorf("the profile %s has no copy of its save; one is made when you accept a room", path)
	}
	if c.Copy == "" {
		if c.Copy = choose(copies); c.Copy == "" {
			return nil
		}
	}
	if number, err := strconv.Atoi(c.Copy); err == nil && number >= 1 && number <= len(copies) {
		c.Copy = copies[number-1].Name
	}
	replaced, err := profile.Restore(path, c.Copy)
	if err != nil {
		return err
	}
	fmt.Printf("The save is now the copy %s.\n", printable(c.Copy))
	if replaced != "" {
		fmt.Printf("The save that it replaced is kept as the copy %s.\n", replaced)
	}
	fmt.Println("If you accept the same room again, its progress comes back.")
	return nil
}

// choose lists the copies, and asks for one if there is a person to ask.
func choose(copies []profile.Backup) string {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tMade\tWhen\tValues\tName")
	for i, b := range copies {
		holds := strconv.Itoa(len(b.Values))
		if b.Err != nil {
			holds = "unreadable"
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", i+1, b.Made.Local().Format("2006-01-02 15:04"), copyMeanings[b.Kind], holds, printable(b.Name))
	}
	_ = table.Flush()
	if needTerminal() != nil {
		fmt.Println("To go back to one, run this command again with its number or name.")
		return ""
	}
	fmt.Print("\nYour present save is kept too. Go back to number (Enter for none): ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.TrimSpace(answer)
}

func printable(name string) string { return wire.Clean(name, math.MaxInt) }
