package message_test

import (
	"encoding/hex"
	"strconv"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// knownAnswers is the format of sync-known-answers.json.
type knownAnswers struct {
	Signatures []struct {
		Seed, Message, Signature hexed
		Key                      hexed `json:"public_key"`
	}
	Checks []struct {
		Name               string
		Message, Signature hexed
		Key                hexed `json:"public_key"`
		Valid              bool
	} `json:"signature_checks"`
	Keys         []knownKey
	Fingerprints []struct {
		Text string
		ID   number `json:"key_id"` // null for a text that is refused
	} `json:"fingerprint_parsing"`
	Mix      []struct{ In, Out number }
	FlagSums []knownEntry `json:"flag_sums"`
	Records  []struct {
		knownEntry
		Secret string
		Seed   hexed `json:"signing_seed"`
		Entry  hexed
	}
	Modes    []struct{ In, Out message.Modes } `json:"mode_correction"`
	Messages []knownMessage
}

type hexed []byte

func (h *hexed) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

// number is written in hex, most significant digit first.
type number uint64

func (n *number) UnmarshalText(text []byte) error {
	parsed, err := strconv.ParseUint(string(text), 16, 64)
	*n = number(parsed)
	return err
}

type knownKey struct {
	Secret, Fingerprint string
	Context             hexed
	StartSeed           hexed  `json:"start_seed"`
	MakerSeed           hexed  `json:"maker_seed"`
	SigningSeed         hexed  `json:"signing_seed"`
	Key                 hexed  `json:"public_key"`
	ID                  number `json:"key_id"`
	WireID              hexed  `json:"key_id_on_the_wire"`
}

type knownSignature struct {
	Key       hexed `json:"public_key"`
	Signed    hexed `json:"signed_bytes"`
	Signature hexed
}

type knownEntry struct {
	knownSignature
	Type               string
	Category           message.Category
	Hash, Contribution number
	Value              message.Value
	PoolsEpoch         message.PoolsEpoch `json:"pools_epoch"`
	Seq                message.RecordSequence
	Base               int32
	Gain, Spend        uint32
	Section            message.SectionIndex
}

func (e knownEntry) flag() message.Flag {
	return message.Flag{Category: e.Category, Hash: message.Hash(e.Hash), Value: e.Value}
}

func (e knownEntry) record() message.Record {
	return message.Record{
		Category: e.Category, Hash: message.Hash(e.Hash), Key: eddsa.PublicKey(e.Key), PoolsEpoch: e.PoolsEpoch,
		Sequence: e.Seq, Base: e.Base, Gains: e.Gain, Spends: e.Spend, Signature: eddsa.Signature(e.Signature),
	}
}

type knownCharter struct {
	knownSignature
	Epoch             message.Epoch
	Modes             message.Modes
	PoolsEpoch        message.PoolsEpoch `json:"pools_epoch"`
	Admitted, Removed []number
}

func (c knownCharter) unsigned() message.Charter {
	ids := func(numbers []number) (all []message.KeyID) {
		for _, n := range numbers {
			all = append(all, message.KeyID(n))
		}
		return all
	}
	return message.Charter{Epoch: c.Epoch, Modes: c.Modes, PoolsEpoch: c.PoolsEpoch, Admitted: ids(c.Admitted), Removed: ids(c.Removed)}
}

type knownMessage struct {
	Name   string
	Kind   message.Kind
	Hex    hexed
	Inputs struct {
		Secret    string
		Seed      hexed `json:"signing_seed"`
		MakerSeed hexed `json:"maker_signing_seed"`
		Member    wire.MemberID
		Session   number
		Flags     []knownEntry `json:"flags_held"`
		Records   []hexed      `json:"records_held"`
	}
	Fields struct {
		Signed   hexed `json:"signed_bytes"`
		Schema   number
		Identity struct {
			knownSignature
			Before number `json:"previous_session"`
			Name   string
		}
		Charter *knownCharter
		Sums    map[message.SectionIndex]number
		Entries []knownEntry
		Counter message.SectionCounter
	}
}

func (m knownMessage) seat() message.Seat {
	return message.Seat{Member: m.Inputs.Member, Session: wire.Session(m.Inputs.Session)}
}
