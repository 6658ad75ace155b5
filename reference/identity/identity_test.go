package identity_test

import (
	"slices"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

func TestPropertyASeatHasOnlyAKeyThatSignedForItAndNoKeyHasTwo(t *testing.T) {
	type step struct {
		Seat, Key, Name, Session, Before, Seconds uint8
		Reseat, Genuine                           bool
	}
	f, seen := fuzz.NewWithSeed(1).NilChance(0).NumElements(20, 80), map[identity.Outcome]bool{}
	for i := 0; i < 300 && !t.Failed(); i++ {
		var (
			steps   []step
			now     node.Time
			members [3]identity.Member
			ended   [4][4]bool // by key and session
		)
		f.Fuzz(&steps)
		judge := identity.Judge{Own: message.IDOf(eddsa.PublicKey{0}), Ended: identity.NewEnded(), InUse: func(key message.KeyID) bool {
			return slices.ContainsFunc(members[:], func(m identity.Member) bool { return m.ID == key })
		}}
		for _, s := range steps {
			now = now.Add(time.Duration(s.Seconds%5) * time.Second)
			m, key := &members[s.Seat%3], s.Key%4
			if s.Reseat && s.Seconds > 128 || m.Seat.Session == 0 {
				*m = identity.Appear(now, message.Seat{Member: wire.MemberID(s.Seat%3 + 1), Session: wire.Session(s.Session%3 + 1)})
			}
			claim := message.Identity{Key: eddsa.PublicKey{key}, Before: wire.Session(s.Before % 4), Name: []string{"Ines", "Ines", "Dag", "I\x00"}[s.Name%4]}
			judge.Passes = func(eddsa.PublicKey, []byte, eddsa.Signature) bool { return s.Genuine }
			before := *m
			outcome := judge.Present(now, m, claim)
			seen[outcome] = true

			if m.ID == before.ID {
				assert.Equal(t, before.Name, m.Name)
				continue
			}
			assert.True(t, outcome.Stands() && s.Genuine && m.ID != judge.Own && !ended[key][m.Seat.Session], outcome)
			assert.NotEqual(t, identity.Disputed, m.Status(now))
			assert.Len(t, slices.DeleteFunc(slices.Clone(members[:]), func(other identity.Member) bool { return other.ID != m.ID }), 1)
			ended[key][claim.Before] = ended[key][claim.Before] || claim.Before != m.Seat.Session
		}
	}
	assert.Len(t, seen, 10, "every outcome has come up")
}

func TestAMemberIsWaitedForAndASecondKeyDisputesItsSeat(t *testing.T) {
	judge := identity.Judge{
		Ended: identity.NewEnded(), InUse: func(message.KeyID) bool { return false },
		Passes: func(eddsa.PublicKey, []byte, eddsa.Signature) bool { return true },
	}
	at := func(ms time.Duration) node.Time { return node.Time(ms * time.Millisecond) }
	m, first, second := identity.Appear(0, message.Seat{Member: 2, Session: 7}), message.Identity{Key: eddsa.PublicKey{1}}, message.Identity{Key: eddsa.PublicKey{2}}
	assert.Equal(t, identity.Waiting, m.Status(at(4999)))
	assert.Equal(t, identity.Unidentified, m.Status(m.Due(0)))
	assert.Equal(t, identity.Taken, judge.Present(at(6000), &m, first))
	assert.Equal(t, identity.Rival, judge.Present(at(15999), &m, second))
	assert.Equal(t, at(25999), m.Due(at(15999)))
	assert.Equal(t, identity.TookOver, judge.Present(at(16000), &m, second))
	assert.Equal(t, node.Never, m.Due(at(16000)))
}

func TestNoStrangerFlushesTheEndedSessionsOfAnAcceptedKey(t *testing.T) {
	const ines, rafi, stranger = 1, 2, 3
	ended := identity.NewEnded()
	ended.Add(ines, 1)
	ended.Add(rafi, 1)
	ended.SetAccepted([]message.KeyID{ines, rafi})
	ended.SetAccepted([]message.KeyID{ines})
	assert.True(t, ended.Has(rafi, 1))
	for session := range wire.Session(identity.EndedOfOtherKeys) {
		ended.Add(stranger, session)
	}
	assert.True(t, ended.Has(ines, 1))
	assert.False(t, ended.Has(rafi, 1))
}

func TestOnlyANewSessionNamesTheOneBeforeAndBringsANewName(t *testing.T) {
	room, err := secret.Parse("BCDFGH-JKMNPR-STVWXY")
	require.NoError(t, err)
	self := identity.NewSelf(room, eddsa.Seed{1})
	for _, step := range []struct {
		seat          message.Seat
		given, signed string
		before        wire.Session
		isNew         bool
	}{
		{message.Seat{Member: 1, Session: 7}, "Ines", "Ines", 0, true},
		{message.Seat{Member: 1, Session: 7}, "Agnes", "Ines", 0, false},
		{message.Seat{Member: 2, Session: 8}, "Agnes\n", "Agnes?", 7, true},
	} {
		assert.Equal(t, step.isNew, self.Sit(room.Context(), step.seat, step.given))
		assert.Equal(t, step.signed, self.Identity.Name)
		assert.Equal(t, step.before, self.Identity.Before)
		assert.True(t, eddsa.Verify(self.Identity.Key, self.Identity.Signed(room.Context(), step.seat), self.Identity.Signature))
	}
}
