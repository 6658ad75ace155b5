//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	invitation = `(refclient join \S+ \S+)`
	together   = `You are playing together`
)

func keysShown(count int) string { return fmt.Sprintf(`Keys, dungeon 1 +(• )?%d `, count) }

func TestThreeFriendsPlayAnEvening(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	t.Parallel()
	relay := startRelay(t)[2]
	mira, tomas, dag := newTerminal(t), newTerminal(t), newTerminal(t)

	t.Log("Mira makes a room, with a chest that she opened before")
	mira.types("refclient; echo status $?")
	mira.shows(`You are in no room`)
	mira.chooses("Your name")
	mira.types("Mira")
	mira.chooses("Relay")
	mira.types(relay)
	mira.keys("Tab", "Enter", "Tab")
	mira.shows(`Open a chest +1/200`)
	mira.chooses("Make a room")
	mirasKey := mira.shows(`Mira \(you\) +` + fingerprint)
	mira.shows(`Secret +\*{6}-\*{6}-\*{6}`)
	mira.chooses("Secret")
	secret := mira.shows(`Secret +(\w{6}-\w{6}-\w{6})`)

	t.Log("Tomas pastes the secret, and Dag has it in his command")
	tomas.types("NO_COLOR=1 refclient join " + relay + " --name トマス")
	tomas.shows(`The room's secret`)
	tomas.pastes(strings.ToLower(secret) + "\n")
	tomas.shows(`> ` + secret)
	tomas.keys("Enter")
	dag.types("refclient join " + relay + " " + secret + " --name Dag")
	assert.Contains(t, tomas.accepts("Mira", "Dag"), "Key "+mirasKey+" signs the rules")
	dag.accepts("Mira", "トマス")
	mira.shows(`トマス +` + fingerprint)
	mira.keys("Home")
	mira.accepts("トマス", "Dag")

	t.Log("they share")
	for _, friend := range []terminal{mira, tomas, dag} {
		friend.shows(together)
		friend.shows(`Open a chest +1/200`)
	}
	tomas.keys("Tab", "Enter", "Down", "Enter", "Down", "Right", "Right", "Right")
	mira.shows(`Open a chest +2/200`)
	mira.shows(`Song 1 +(• )?learnt`)
	dag.shows(keysShown(3))
	mira.shows(`round trip \d+ ms · loss \d+%`)

	t.Log("Dag drains the keys; a slip and a paste remove nobody, and then Mira means it")
	dag.keys("Tab", "Down", "Down", "Left", "Left", "Left")
	mira.shows(`took 3 keys`)
	mira.shows(keysShown(0))
	mira.chooses("Dag")
	mira.pastes("\x1b[C\r")
	mira.shows(`▸\[ Cancel \]`)
	mira.keys("Enter", "Enter", "Tab", "Enter")
	mira.shows(`▸ Dag`)
	mira.keys("Enter")
	mira.confirms(`Remove this player\?`)
	tomas.shows(keysShown(3))

	t.Log("Mira resets the pools, in a larger window")
	mira.tmux("resize-window", "-x", "132", "-y", "43")
	mira.shows(`(?s)Players.*Rules.*Ammo +‹ own ›`)
	mira.chooses("Reset the pools")
	mira.confirms(`remove that player first`)
	mira.shows(`The pools are reset`)
	tomas.keys("Left")
	mira.shows(keysShown(2))
	dag.shows(`Stopped: the room's maker removed this player`)

	t.Log("Mira leaves, and takes her save back")
	mira.chooses("Leave the room")
	mira.confirms(`Leave the room\?`)
	tomas.shows(`Mira left the room`)
	mira.shows(`You are in no room`)
	mira.keys("q")
	mira.shows(`status 0`)
	mira.types("refclient restore")
	mira.shows(`1 .* before a room +1 +first-.*\n\n.*Go back to number`)
	mira.types("1")
	mira.shows(`kept as the copy replaced-`)
	mira.types("refclient")
	mira.shows(`Your name +Mira`)
	mira.shows(`Relay +` + relay)
	mira.shows(`Open a chest +1/200`)
	mira.shows(`Learn a song +0/13`)

	for _, friend := range []terminal{mira, tomas, dag} {
		files, _ := filepath.Glob(filepath.Join(friend.profile(), "*.*"))
		require.Contains(t, files, filepath.Join(friend.profile(), logName))
		for _, file := range files {
			text, _ := os.ReadFile(file)
			assert.NotContains(t, strings.ToUpper(string(text)), secret[:6], file)
		}
	}
}

// profile returns the default one.
func (m terminal) profile() string {
	if found, _ := filepath.Glob(filepath.Join(m.home, "Library", "*", "refclient")); found != nil {
		return found[0]
	}
	return filepath.Join(m.home, ".config", "refclient")
}

// oneCommandEach has the first host a room, and the others type what it shows.
func oneCommandEach(t *testing.T, host string, mira, tomas, ines terminal) {
	mira.types(host + " --name Mira")
	command := mira.shows(invitation)
	tomas.types(command + " --name Tomas")
	ines.types(command + " --name Ines")
	mira.keys("Enter")
	mira.accepts("Tomas", "Ines")
	tomas.accepts("Mira", "Ines")
	ines.accepts("Mira", "Tomas")
	ines.shows(together)
	ines.keys("Tab", "Enter", "Down", "Down", "Right")
	for _, friend := range []terminal{mira, tomas} {
		friend.shows(`Open a chest +1/200`)
		friend.shows(keysShown(1))
	}
	t.Logf("after %q, Tomas sees:\n%s", command[:len(command)-len(room)], tomas.screen())
	mira.keys("q")
	mira.confirms(`the room ends for everyone`)
	tomas.shows(`Mira left the room`)
}

func TestAHostsFriendsPlayAfterOneCommandEach(t *testing.T) {
	t.Parallel()
	oneCommandEach(t, "refclient host --listen 127.0.0.1:0", newTerminal(t), newTerminal(t), newTerminal(t))
}

func TestOneCommandEachFromThreeNetworkNamespaces(t *testing.T) {
	if os.Getenv("COOPSPEC_NAMESPACES") == "" {
		t.Skip("it makes network namespaces, as root on Linux: set COOPSPEC_NAMESPACES=1")
	}
	ip := func(format string, args ...any) {
		output, err := exec.Command("ip", strings.Fields(fmt.Sprintf(format, args...))...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	// Each is wired to a bridge in the first, and none to the machine's own network.
	var spaces [3]string
	var terminals [3]terminal
	for i := range spaces {
		spaces[i] = fmt.Sprintf("coopspec-%d-%d", os.Getpid(), i)
		ip("netns add %s", spaces[i])
		t.Cleanup(func() { ip("netns delete %s", spaces[i]) })
		if i == 0 {
			ip("-n %s link add lan type bridge", spaces[0])
		} else {
			ip("-n %s link add lan type veth peer name port%d netns %s", spaces[i], i, spaces[0])
			ip("-n %s link set port%d master lan up", spaces[0], i)
		}
		ip("-n %s address add 192.0.2.%d/24 dev lan", spaces[i], i+1)
		ip("-n %s link set lan up", spaces[i])
		ip("-n %s link set lo up", spaces[i])
		terminals[i] = newTerminal(t, "ip", "netns", "exec", spaces[i])
	}
	oneCommandEach(t, "refclient host", terminals[0], terminals[1], terminals[2])
}

func TestInARoomOfAnotherGameThePlayerBecomesAMirror(t *testing.T) {
	t.Parallel()
	flags := startRelay(t)
	other := newProfile(t, "other.table", "version 111\n1-9 progress on/off", "save.json", saveOf(map[string]int{"00000007": 1}))
	maker := start(t, other, nil, append(flags, "--auto", "create", "--accept", "always", "--name", "Mira", "--table", filepath.Join(other, "other.table"))...)
	maker.logs(`coop: room 2RT… created .*`)

	noor := newTerminal(t)
	noor.types("refclient join " + flags[2] + " " + room)
	noor.shows(`(?s)▸ Mirror this room.*nothing is sent or taken`)
	noor.keys("Enter")
	noor.confirms(`A mirror does not play`)
	key := noor.shows(`Mira +` + fingerprint)
	noor.shows(`(?s)Nothing here.*not confirmed`)
	noor.shows(`▸ Confirm the maker's key`)
	noor.keys("Enter")
	noor.confirms(`(?s)Is this the maker's key.*` + key)
	noor.shows(`progress 00000007 +1`)
	noor.shows(`Mirroring 1 flag\.`)
	noor.keys("q")
	noor.confirms(`The mirror forgets`)
	assert.Empty(t, saved(t, noor.profile()))

	start(t, t.TempDir(), nil, append(flags, "--mirror", "--maker", key)...).logs(`coop: .*mirroring.*`)
}

func TestTheDemoTellsItsStory(t *testing.T) {
	if testing.Short() {
		t.Skip("the story takes 12 s")
	}
	t.Parallel()
	user := newTerminal(t)
	user.types("refclient demo")
	user.accepts("Tomas", "Ines", "Dag")
	user.shows(`Dag has emptied the keys`)
	user.chooses("Dag")
	user.confirms(`Remove this player\?`)
	user.shows(`Dag is out`)
	user.shows(keysShown(4))
	user.keys("C-c")
	user.shows(`To play with friends`)
	assert.NoDirExists(t, user.profile())
}
