//go:build unix

package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
)

// largeSave takes some time and some room to write. A save keeps the values that its table lacks.
func largeSave() map[string]int {
	values := map[string]int{}
	for i := range 2000 {
		values[fmt.Sprintf("%08x", 0x30000000+i)] = 1
	}
	return values
}

var longAgo = time.Unix(1e9, 0)

// age dates a folder and its save back, so that any way of writing the save shows in one of the two.
func age(t *testing.T, folder string) (touched func() bool) {
	paths := []string{folder, filepath.Join(folder, "save.json")}
	for _, path := range paths {
		require.NoError(t, os.Chtimes(path, longAgo, longAgo))
	}
	return func() bool {
		return slices.ContainsFunc(paths, func(path string) bool {
			info, err := os.Stat(path)
			return err != nil || !info.ModTime().Equal(longAgo)
		})
	}
}

func TestAfterAKillWhileSavingTheSaveIsTheOldOrTheNewOne(t *testing.T) {
	const profiles = 4
	kills := 200
	if testing.Short() {
		kills = 20
	}
	var keptOld, keptNew atomic.Int32
	t.Cleanup(func() { t.Logf("%d kills left the old save, and %d the new one", keptOld.Load(), keptNew.Load()) })
	var running sync.WaitGroup
	for seed := range uint64(profiles) {
		running.Go(func() {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				dice, old := rand.New(rand.NewPCG(seed, 0)), largeSave()
				folder := newProfile(t, "save.json", saveOf(old), "refclient.lock", "")
				for round := 1; round <= kills/profiles; round++ {
					next := maps.Clone(old)
					next["07f10aaf"], next["feb4d56b"] = round, round // the first and the last in the file
					writing := age(t, folder)
					c := start(t, folder, nil, "--coop", "--test-set", fmt.Sprintf("07f10aaf=%d@0,feb4d56b=%[1]d@0", round))
					c.logs(`coop: test: set Int feb4d56b .*`) // so what the last kill left has opened
					for began := time.Now(); !writing(); time.Sleep(50 * time.Microsecond) {
						require.Less(t, time.Since(began), patience)
					}
					time.Sleep(time.Duration(dice.Int64N(2000)>>dice.IntN(12)) * time.Microsecond)
					require.NoError(t, c.Process.Kill())
					require.Error(t, c.Wait())

					if now := saved(t, folder); maps.Equal(now, old) {
						keptOld.Add(1)
					} else {
						require.True(t, maps.Equal(now, next), "round %d left neither save", round)
						keptNew.Add(1)
						old = next
					}
				}
				start(t, folder, nil, "--coop").logs(`coop: sync: playing a save: .*`)
			})
		})
	}
	running.Wait()
}

// startOnAFullDisk starts a refclient that can write its log, but no file of a large save's size.
func startOnAFullDisk(t *testing.T, folder string, args ...string) client {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	limited := []string{"-c", `ulimit -f 16 && exec "$0" "$@"`, programtest.Path("refclient"), "--headless", "--profile", folder}
	c := client{exec.CommandContext(t.Context(), "sh", append(limited, args...)...), t, folder, log.Name()}
	c.Env, c.Stderr = []string{}, log
	require.NoError(t, c.Start())
	require.NoError(t, log.Close())
	t.Cleanup(func() { _ = c.Wait() })
	return c
}

func TestAFullDiskAppliesNothingAndLosesNothing(t *testing.T) {
	flags := append(startRelay(t), "--accept", "always")
	mira := start(t, newProfile(t, "save.json", saveOf(map[string]int{"10000001": 1})), nil, append(flags, "--auto", "create")...)
	mira.logs(`coop: room .* created .*`)
	values := largeSave()
	values["10000002"] = 1
	folder := newProfile(t, "save.json", saveOf(values))

	tomas := startOnAFullDisk(t, folder, append(flags, "--auto", "join", "--trace", "--test-set", "10000003=1@60")...)
	tomas.logs(`coop: sync: the save could not be copied; nothing is applied .*`)
	tomas.logs(`coop: sync: received progress 10000001 = 1 .*`)
	tomas.logs(`save: cannot write .*save\.json: .*`)
	require.NoError(t, tomas.Process.Signal(syscall.SIGTERM))
	require.ErrorContains(t, tomas.Wait(), "exit status 1", "his own change could not be saved")
	assert.NotContains(t, tomas.log(), "sync: applied")
	assert.Equal(t, values, saved(t, folder))
	for _, pattern := range []string{"coop-backup/*", "save.json?*"} {
		halves, _ := filepath.Glob(filepath.Join(folder, pattern))
		assert.Empty(t, halves)
	}

	values["10000001"], values["10000003"] = 1, 1
	start(t, folder, nil, append(flags, "--auto", "join")...).saves(values)
}
