package capture_test

import (
	"bytes"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/capture"
	"example.com/coopspec/conformance/capture/capturetest"
	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/features"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
)

const sec = time.Second

var suite = sync.OnceValues(func() (*catalog.Catalog, error) { return catalog.Load(features.Files) })

func readFile(t testing.TB, file []byte, s secret.Secret) (*capture.Report, error) {
	rules, err := suite()
	require.NoError(t, err)
	return capture.Read(t.Context(), bytes.NewReader(file), capture.Options{Suite: rules, Secret: s})
}

func read(t testing.TB, packets []capturetest.Packet, s secret.Secret) *capture.Report {
	t.Helper()
	report, err := readFile(t, capturetest.Ethernet.File(packets), s)
	require.NoError(t, err)
	return report
}

func onlyRoom(t testing.TB, report *capture.Report) *capture.Room {
	t.Helper()
	require.Len(t, report.Rooms, 1)
	return report.Rooms[0]
}

// trio is Mira's room with Tomas and Ines, in which Mira brought a key and Tomas has found three.
type trio struct {
	*capturetest.Scene
	mira, tomas, ines *capturetest.Game
}

func newTrio(t testing.TB, seed uint64, network impair.Conditions) *trio {
	r := &trio{Scene: capturetest.NewScene(seed)}
	require.NoError(t, r.Network.Impair(network))
	r.mira = r.Start("Mira", true, profile.Values{capturetest.Keys: 1}, nil)
	r.Run(3 * sec)
	r.tomas = r.Start("Tomas", false, profile.Values{}, nil)
	r.Run(sec)
	r.ines = r.Start("Ines", false, profile.Values{capturetest.Door: 1}, nil)
	r.Run(15 * sec)
	r.tomas.Add(capturetest.Keys, 3)
	r.tomas.Add(capturetest.Chest, 1)
	r.Run(5 * sec)
	return r
}

func (r *trio) removeTomas() {
	r.mira.Do(func(p *player.Player) error {
		_, err := p.Remove(r.tomas.Key())
		return err
	})
}

func (r *trio) renameTomas() {
	r.tomas.Do(func(p *player.Player) error { p.Rename("Olle"); return nil })
}

func (r *trio) cutTomas(mute, deaf bool, d time.Duration) {
	r.tomas.Mute, r.tomas.Deaf = mute, deaf
	r.Run(d)
	r.tomas.Mute, r.tomas.Deaf = false, false
}

func (r *trio) restartTomas(kept *profile.Memory) {
	r.tomas.Kill()
	r.Run(20 * sec)
	r.tomas = r.Start("Tomas", false, r.tomas.Save, kept)
}

func causes(room *capture.Room, label string) (all []capture.Cause) {
	for _, d := range room.Disconnects {
		if d.Player == label {
			all = append(all, d.Cause)
		}
	}
	return all
}

func labels(room *capture.Room) (all []string) {
	for _, p := range room.Players {
		all = append(all, p.Label)
	}
	return all
}

func values(pool *capture.Pool) (all []int64) {
	for _, step := range pool.Steps {
		all = append(all, step.Value)
	}
	return all
}

func broken(report *capture.Report) (all []string) {
	for _, f := range report.Findings {
		all = append(all, f.Rule+" by "+f.By)
	}
	return all
}
