package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
)

// These benchmarks run the real program on a terminal of 80x24, with a table of 12,000 flags of which half are set.

func realSizeProfile(b *testing.B) []string {
	var table strings.Builder
	values := map[string]int{}
	fmt.Fprintln(&table, "version 111")
	for i := range 12000 {
		hash := fmt.Sprintf("%08x", uint32(i+1)*0x9e3779b1)
		if fmt.Fprintln(&table, hash, "progress on/off"); i%2 == 0 {
			values[hash] = 1
		}
	}
	folder := newProfile(b, "game.table", table.String(), "save.json", saveOf(values))
	return []string{"--profile", folder, "--table", filepath.Join(folder, "game.table")}
}

// typist has all that a refclient draws, as it comes.
type typist struct {
	*exec.Cmd
	b      *testing.B
	tty    *os.File
	output chan []byte
}

func startOnTerminal(b *testing.B, args ...string) typist {
	t := typist{Cmd: command(b.Context(), []string{"TERM=xterm-256color"}, args...), b: b, output: make(chan []byte, 1<<12)}
	var err error
	t.tty, err = pty.StartWithSize(t.Cmd, &pty.Winsize{Cols: 80, Rows: 24})
	require.NoError(b, err)
	go func() {
		for buffer := make([]byte, 1<<14); ; {
			n, err := t.tty.Read(buffer)
			if err != nil {
				return
			}
			t.output <- bytes.Clone(buffer[:n])
		}
	}()
	return t
}

func (t typist) await(text string) {
	for drawn := []byte{}; !bytes.Contains(drawn, []byte(text)); {
		select {
		case more := <-t.output:
			drawn = append(drawn, more...)
		case <-time.After(patience):
			t.b.Fatalf("no %q in %q", text, drawn)
		}
	}
}

// rest lets the screen settle, and forgets what it drew.
func (t typist) rest(d time.Duration) {
	for time.Sleep(d); len(t.output) > 0; {
		<-t.output
	}
}

func (t typist) stop() {
	_ = t.Process.Kill()
	_ = t.Wait()
	_ = t.tty.Close()
}

// inRoomOfThree returns the maker, once its friends have come.
func inRoomOfThree(b *testing.B) typist {
	flags := append(startRelay(b), "--accept", "always")
	maker := startOnTerminal(b, slices.Concat(flags, realSizeProfile(b), []string{"--auto", "create"})...)
	b.Cleanup(maker.stop)
	maker.await("Accepted")
	for range 2 {
		friend := command(b.Context(), nil, slices.Concat(flags, realSizeProfile(b), []string{"--headless", "--auto", "join"})...)
		require.NoError(b, friend.Start())
		b.Cleanup(func() { _ = friend.Wait() })
	}
	maker.await("together")
	maker.rest(6 * time.Second) // until the notes are gone
	return maker
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	for unit, percent := range map[string]int{"ms-median": 50, "ms-p95": 95, "ms-worst": 100} {
		b.ReportMetric(times[(len(times)-1)*percent/100].Seconds()*1000, unit)
	}
}

// BenchmarkFirstScreen is the time from the start of the process to the last line of its first screen.
func BenchmarkFirstScreen(b *testing.B) {
	args := realSizeProfile(b)
	var times []time.Duration
	var used time.Duration // which says more on a busy machine
	for b.Loop() {
		began := time.Now()
		t := startOnTerminal(b, args...)
		t.await("q quit")
		times = append(times, time.Since(began))
		t.stop()
		used += t.ProcessState.UserTime() + t.ProcessState.SystemTime()
	}
	reportTimes(b, times)
	b.ReportMetric(used.Seconds()*1000/float64(b.N), "ms-cpu")
}

// BenchmarkKeyDrawn is the time from a key to its mark on the terminal, at the pace of a held key.
func BenchmarkKeyDrawn(b *testing.B) {
	for name, keys := range map[string][]string{"move": {"\t", "j", "k"}, "play": {"\t", "\r"}, "search": {"/", "7", "\x7f"}} {
		b.Run(name, func(b *testing.B) {
			t := inRoomOfThree(b)
			fmt.Fprint(t.tty, keys[0])
			var times []time.Duration
			for i := 0; b.Loop(); i++ {
				t.rest(time.Second / 30)
				began := time.Now()
				fmt.Fprint(t.tty, keys[1+i%(len(keys)-1)])
				t.await("\x1b")
				times = append(times, time.Since(began))
			}
			reportTimes(b, times)
		})
	}
}

// BenchmarkIdle is a second in a room of three in which nothing happens.
func BenchmarkIdle(b *testing.B) {
	t := inRoomOfThree(b)
	process, err := procfs.NewProc(t.Process.Pid)
	require.NoError(b, err)
	used := func() float64 {
		stat, err := process.Stat()
		require.NoError(b, err)
		return stat.CPUTime()
	}
	before := used()
	for b.Loop() {
		t.rest(time.Second)
	}
	b.ReportMetric(100*(used()-before)/b.Elapsed().Seconds(), "%-of-a-core")
}
