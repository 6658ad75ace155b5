package progress

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/store"
	"example.com/coopspec/reference/wire"
)

// departingTraces differ from the C engine on purpose.
var departingTraces = map[string][]fault{
	"another-room.jsonl":          {forgetsRecords},
	"foreign-removal-lasts.jsonl": {keepsForeignRemovals},
}

func TestInteropSyncTraces(t *testing.T) {
	eachRecording(t, "sync-traces", ".jsonl", func(t *testing.T, name string, content []byte) {
		compareWithC(t, departingTraces[name], []fault{keepsForeignRemovals, joinsUnacceptedPool, forgetsRecords},
			func(faults []fault) string { return replayTrace(t, content, faults) })
	})
}

type traceHead struct {
	Secret string
	Schema hexNumber
	Table  recordedTable
	Engine struct {
		Name, Key string
		StartSeed hexBytes `json:"start_seed"`
		MakerSeed hexBytes `json:"maker_seed"`
		Settings  message.Modes
	}
}

type hexBytes []byte

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

type traceStep struct {
	At                          int64
	Note, Do, Secret, Flag, Key string
	Self, Maker, From           wire.MemberID
	Members                     []struct {
		ID      wire.MemberID
		Session hexNumber
	}
	Created  bool
	Kind     message.Kind
	Hex      []hexBytes
	Times    int
	Value    message.Value
	Counters values
	Modes    message.Modes
	traceResult
}

type traceResult struct {
	OK     bool   `json:"ok"`
	Writes values `json:"writes,omitempty"`
	State  struct {
		Members  []traceMember          `json:"members,omitempty"`
		Offer    OfferState             `json:"offer"`
		Disagree bool                   `json:"disagree"`
		Rules    *traceRules            `json:"rules"`
		Removed  []string               `json:"removed,omitempty"`
		Flags    values                 `json:"flags,omitempty"`
		Records  []traceRecord          `json:"records,omitempty"`
		Pools    map[string]pool.Amount `json:"pools,omitempty"`
		Sums     map[string]hexNumber   `json:"sums,omitempty"`
	} `json:"state"`
}

type traceMember struct {
	ID               wire.MemberID
	Status           identity.Status
	Key, Name        string
	Removed, Ignored bool
	Strikes          int
	AcceptedName     *string `json:"accepted_name"`
}

type traceRules struct {
	Signer     string
	Epoch      message.Epoch
	PoolsEpoch message.PoolsEpoch `json:"pools_epoch"`
	Modes      message.Modes
	Admitted   []string `json:",omitempty"`
}

type traceRecord struct {
	Counter, Key string
	Seq          message.RecordSequence
	Base         int32
	Gain, Spend  uint32
}

type tracer struct {
	*Engine
	t      *testing.T
	head   traceHead
	table  *store.Table
	faults []fault
}

// replayTrace returns the first difference from the recording, or nothing.
func replayTrace(t *testing.T, content []byte, faults []fault) string {
	lines, r := json.NewDecoder(bytes.NewReader(content)), tracer{t: t, faults: faults}
	require.NoError(t, lines.Decode(&r.head))
	r.table = r.head.Table.build(t, message.Schema(r.head.Schema))
	r.Engine = New(Config{StartSeed: eddsa.Seed(r.head.Engine.StartSeed), RoomSeed: r.roomSeed, Settings: r.head.Engine.Settings})
	r.Load(r.table, nil)
	assert.Equal(t, r.head.Engine.Key, identity.NewSelf(mustParse(r.head.Secret), r.roomSeed(mustParse(r.head.Secret), false)).ID.String())
	for lines.More() {
		var step traceStep
		require.NoError(t, lines.Decode(&step))
		now, removals := node.Time(time.Duration(step.At)*time.Millisecond), r.removals()
		r.Wake(now, discard)
		got := r.do(now, step)
		r.Wake(now, discard)
		if r.room != nil && slices.Contains(faults, keepsForeignRemovals) && step.Do != "roster" {
			r.room.book.Remember(removals)
		}
		r.describe(&got)
		if difference := differ(t, step.traceResult, got); difference != "" {
			return fmt.Sprintf("at %d (%s)\n%s", step.At, step.Note, difference)
		}
	}
	return ""
}

func discard(wire.MemberID, message.Message) {}

func (r *tracer) removals() []message.KeyID {
	if r.room == nil {
		return nil
	}
	return r.room.book.Removals()
}

func (r *tracer) roomSeed(room secret.Secret, _ bool) eddsa.Seed {
	if r.head.Engine.MakerSeed != nil && room == mustParse(r.head.Secret) {
		return eddsa.Seed(r.head.Engine.MakerSeed)
	}
	return eddsa.Seed(r.head.Engine.StartSeed)
}

func (r *tracer) do(now node.Time, step traceStep) (got traceResult) {
	switch step.Do {
	case "roster":
		r.SetRoster(now, step.roster(r.head.Engine.Name))
	case "leave":
		r.Leave()
	case "load":
		r.Load(r.table, nil)
	case "receive":
		for _, body := range slices.Repeat(step.Hex, max(step.Times, 1)) {
			r.Receive(now, step.From, message.Message{Kind: step.Kind, Body: body})
		}
	case "accept":
		got.OK = r.Accept(r.Offer().Number) == nil
	case "flag":
		require.NoError(r.t, r.Set(r.head.Table.hash(step.Flag), step.Value))
	case "frame":
		got.Writes = r.frame(step.Counters)
	case "settings":
		r.SetRules(step.Modes)
	case "remove":
		key, err := message.ParseFingerprint(step.Key)
		require.NoError(r.t, err)
		_, err = r.Remove(key)
		got.OK = err == nil
	case "reset":
		got.OK = r.ResetPools() == nil
	default:
		require.Equal(r.t, "wait", step.Do)
	}
	if (step.Do == "leave" || step.Do == "load") && slices.Contains(r.faults, forgetsRecords) {
		r.forgetOthersRecords()
	}
	return got
}

func (step traceStep) roster(name string) Roster {
	roster := Roster{Secret: mustParse(step.Secret), Name: name, Marked: step.Maker, Created: step.Created}
	for _, m := range step.Members {
		if seat := (message.Seat{Member: m.ID, Session: wire.Session(m.Session)}); m.ID == step.Self {
			roster.Self = seat
		} else {
			roster.Others = append(roster.Others, seat)
		}
	}
	return roster
}

func (r *tracer) frame(counters values) values {
	withFaults(r.Engine, r.faults, func() {
		for name, value := range counters {
			require.NoError(r.t, r.Set(r.head.Table.hash(name), value))
		}
	})
	writes := values{}
	for w, ok := r.NextWrite(); ok; w, ok = r.NextWrite() {
		writes[r.head.Table.name(w.Hash)] = w.Value
	}
	return writes
}

func (r *tracer) describe(got *traceResult) {
	s, offer := &got.State, r.Offer()
	s.Offer, s.Disagree, s.Removed = offer.State, offer.Disagree, fingerprints(r.removals())
	for _, m := range offer.Members {
		s.Members = append(s.Members, r.describeMember(m))
	}
	if r.stay != nil && r.room.book.InForce != nil {
		book := r.room.book
		admitted := slices.DeleteFunc(slices.Clone(book.InForce.Admitted), book.Removed)
		s.Rules = &traceRules{book.Signer.String(), book.InForce.Epoch, book.InForce.PoolsEpoch, book.Modes, fingerprints(admitted)}
	}
	s.Flags, s.Pools, s.Sums = values{}, map[string]pool.Amount{}, map[string]hexNumber{}
	for _, row := range r.head.Table {
		hash := message.Hash(row.Hash)
		if value := r.store.Flag(hash).Value; value > 0 {
			s.Flags[row.Name] = value
		}
		for key, record := range r.store.Records(hash) {
			s.Records = append(s.Records, traceRecord{row.Name, key.String(), record.Sequence, record.Base, record.Gains, record.Spends})
			s.Pools[row.Name] = r.counterOf(hash).Value(r.roomOf(r.counterOf(hash)))
		}
	}
	slices.SortFunc(s.Records, func(a, b traceRecord) int {
		return cmp.Or(cmp.Compare(a.Counter, b.Counter), cmp.Compare(a.Key, b.Key))
	})
	for section, sum := range r.Sums() {
		if sum != 0 {
			s.Sums[strconv.Itoa(section)] = hexNumber(sum)
		}
	}
}

func (r *tracer) describeMember(m Member) traceMember {
	shown := traceMember{ID: m.ID, Status: m.Status, Ignored: m.Ignored, Strikes: r.member(m.ID).strikes}
	if m.Status == identity.Identified {
		shown.Key, shown.Name, shown.Removed = m.Key.String(), m.Name, m.Removed
		if m.Renamed {
			shown.AcceptedName = &m.AcceptedName
		}
	}
	return shown
}

func fingerprints(keys []message.KeyID) (texts []string) {
	for _, key := range slices.Sorted(slices.Values(keys)) {
		texts = append(texts, key.String())
	}
	return texts
}
