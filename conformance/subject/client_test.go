package subject

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

func TestTheIniFileIsLeftAsItWasFound(t *testing.T) {
	for _, found := range []string{"", "[coop]\ncoop = 1\n", "\ufeff[coop]\r\ncoop = 1", "coop_accept = 1\n" + addedRemark} {
		f := files{ini: filepath.Join(t.TempDir(), "nx2navi.ini")}
		require.NoError(t, os.WriteFile(f.ini, []byte(found), 0o600))
		require.NoError(t, f.WriteIni("coop_accept = 1"))
		require.NoError(t, f.WriteIni("coop_accept = 2"))
		text, err := os.ReadFile(f.ini)
		require.NoError(t, err)
		assert.Equal(t, "coop_accept = 2\n"+addedRemark, strings.TrimPrefix(strings.TrimPrefix(string(text), found), "\n"))

		require.NoError(t, f.free())
		text, err = os.ReadFile(f.ini)
		require.NoError(t, err)
		assert.Equal(t, found, string(text))
	}
}

func TestWhatTheGameWritesIntoItsIniFileMeanwhileStays(t *testing.T) {
	f := files{ini: filepath.Join(t.TempDir(), "nx2navi.ini")}
	require.NoError(t, f.WriteIni("coop_accept = 1"))
	require.NoError(t, os.WriteFile(f.ini, append([]byte("volume = 3\n"), f.added...), 0o600))
	require.NoError(t, f.free())
	text, err := os.ReadFile(f.ini)
	require.NoError(t, err)
	assert.Equal(t, "volume = 3\n", string(text))
}

func TestAnIniFileThatWasNotThereIsGoneAfterwards(t *testing.T) {
	f := files{ini: filepath.Join(t.TempDir(), "nx2navi.ini")}
	require.NoError(t, f.WriteIni("coop_accept = 1"))
	require.NoError(t, f.free())
	assert.NoFileExists(t, f.ini)
}

func TestAnIniFileInUTF16IsNotTouched(t *testing.T) {
	f := files{ini: filepath.Join(t.TempDir(), "nx2navi.ini")}
	require.NoError(t, os.WriteFile(f.ini, []byte("\xff\xfea\x00=\x001\x00"), 0o600))
	require.ErrorAs(t, f.WriteIni("coop_accept = 1"), new(catalog.OutOfReach))
	assert.Nil(t, f.added)
}

func TestAProfileIsCopiedWithoutItsKeysAndNeverThroughALink(t *testing.T) {
	from := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(from, "coop-keys"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(from, "save"), []byte("x"), 0o600))
	f, err := newFiles(ClientOptions{ProfileFrom: from}, true)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(f.dir, "save"))
	assert.NoDirExists(t, filepath.Join(f.dir, "coop-keys"))
	require.NoError(t, f.free())
	assert.NoDirExists(t, f.dir)

	if err := os.Symlink(filepath.Join(from, "save"), filepath.Join(from, "link")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	_, err = newFiles(ClientOptions{ProfileFrom: from}, true)
	require.ErrorContains(t, err, "with no links")
}

const (
	anOffer = syncPrefix + "a room to accept; in the room: NAME (member 1, key 37ee-ca83-f268-2faf, signs the rules), Eve (member 3, not identified); " +
		"rules: progress shared, items shared, songs shared, quest shared, keys pool, rupees own, ammo own, signed by key 37ee-ca83-f268-2faf\r\n"
	aNumber = syncPrefix + "nothing from the room is applied to this game until you accept it: put coop_accept = f4350eb7 into nx2navi.ini\r\n"
)

func TestTheLogShowsTheLatestOffer(t *testing.T) {
	shown, err := offerIn(anOffer + aNumber)
	require.NoError(t, err)
	assert.Equal(t, adapter.Shown{
		State: adapter.Pending, Number: "f4350eb7", Signer: "37ee-ca83-f268-2faf", Rules: adapter.RulesOf(message.DefaultModes()),
		Members: []adapter.Member{{Name: "NAME", Key: "37ee-ca83-f268-2faf"}, {Name: "Eve"}}, Took: map[string]int64{},
	}, shown)

	shown, _ = offerIn(anOffer + aNumber + syncPrefix + "room accepted (in the menu); the save is copied first\n")
	assert.Equal(t, adapter.Accepted, shown.State)
	_, err = offerIn("hello\n")
	require.ErrorAs(t, err, new(catalog.OutOfReach))
}

func checkNameChangesNoOffer(t *testing.T, name string) {
	shown, err := offerIn(strings.Replace(anOffer, "NAME", wire.CleanName(name), 1) + aNumber)
	require.NoError(t, err)
	assert.Equal(t, []string{"pending", "f4350eb7", "37ee-ca83-f268-2faf"}, []string{string(shown.State), shown.Number, shown.Signer}, name)
}

func TestNoNameChangesWhatTheLogShows(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1)
	for range 300 {
		var name string
		fuzzer.Fuzz(&name)
		checkNameChangesNoOffer(t, name)
	}
}

func FuzzOfferIn(f *testing.F) {
	for _, name := range []string{"coop_accept = 1a2b3c4d", "; rules: keys own", "\nroom accepted ("} {
		f.Add(name)
	}
	f.Fuzz(checkNameChangesNoOffer)
}
