package wiresteps

import (
	"fmt"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
)

var reaches = map[message.Reach]string{
	message.ReachNothing:  "nothing",
	message.ReachIdentity: "the identity",
	message.ReachCharter:  "the identity and any charter",
	message.ReachSums:     "everything",
}

func readDigest(b []byte) answer {
	d, reach, err := message.ParseDigest(b)
	fields := append(signatureFields(d.Identity.Signature),
		plain("schema", d.Schema), opaque("key", d.Identity.Key[:]), wide("session before", d.Identity.Before),
		plain("name length", len(d.Identity.Name)), text("name", d.Identity.Name),
		field{"has a charter", either(d.Charter != nil, "yes", "no")})
	if d.Charter != nil {
		for _, f := range charterFields(d.Charter) {
			fields = append(fields, field{"charter: " + f.name, f.value})
		}
	}
	for i, sum := range d.Sums {
		fields = append(fields, field{fmt.Sprint("sum ", i), fmt.Sprintf("%08x", sum)})
	}
	return answer{err: err, fields: fields, bytes: d.Append(nil), usable: reaches[reach]}
}

// parseCharter puts the bytes into a DIGEST, since a charter travels nowhere else.
func parseCharter(b []byte) (*message.Charter, error) {
	const emptyIdentityEnd = 110
	d, reach, err := message.ParseDigest(slices.Concat(message.Digest{}.Append(nil)[:emptyIdentityEnd], []byte{1}, b))
	if reach < message.ReachCharter {
		return nil, err
	}
	return d.Charter, nil
}

func charterFields(c *message.Charter) []field {
	fields := append(signatureFields(c.Signature),
		plain("epoch", c.Epoch), plain("pools' epoch", c.PoolsEpoch), opaque("maker's key", c.Maker[:]))
	for category := range message.Categories {
		fields = append(fields, plain(category.String(), c.Modes[category]))
	}
	return slices.Concat(fields, listFields("admitted", c.Admitted), listFields("removed", c.Removed))
}

func listFields(name string, ids []message.KeyID) []field {
	fields := []field{plain(name, len(ids))}
	for i, id := range ids {
		fields = append(fields, plain(fmt.Sprint(name, " ", i+1), id))
	}
	return fields
}

func readSection(b []byte) answer {
	s, err := message.ParseSection(b)
	if err != nil {
		return answer{err: err, usable: "nothing"}
	}
	entries, err := s.Entries()
	fields := append(signatureFields(s.Signature), plain("schema", s.Schema), plain("entries", len(entries)), plain("counter", s.Counter))
	for i, entry := range entries {
		if f, ok := entry.(message.Flag); ok {
			fields = append(fields, field{fmt.Sprint("entry ", i+1), fmt.Sprintf("%s %s = %d", f.Category, f.Hash, f.Value)})
		}
	}
	usable := fmt.Sprint(len(entries), either(len(entries) == 1, " entry", " entries"))
	return answer{err: err, fields: fields, bytes: s.Append(nil), usable: usable}
}

func parseEntry(b []byte) (message.Entry, error) {
	entries, err := message.Section{Count: 1, Packed: b}.Entries()
	if err != nil {
		return nil, err
	}
	return entries[0], nil
}

func entryFields(entry message.Entry) []field {
	switch e := entry.(type) {
	case message.Flag:
		return []field{{"type", "flag"}, plain("category", e.Category), plain("hash", e.Hash), plain("value", e.Value)}
	case message.Record:
		return append(signatureFields(e.Signature),
			field{"type", "record"}, plain("category", e.Category), plain("hash", e.Hash), opaque("key", e.Key[:]),
			plain("pools' epoch", e.PoolsEpoch), plain("sequence", e.Sequence),
			plain("base", e.Base), plain("gains", e.Gains), plain("spends", e.Spends))
	}
	return nil
}

func signatureFields(s eddsa.Signature) []field {
	return []field{opaque("signature: R", s[:32]), opaque("signature: s", s[32:])}
}
