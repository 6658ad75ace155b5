package vectors

import (
	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
)

type signaturesFile struct {
	Keys         []playerKey   `json:"keys"`
	Fingerprints []fingerprint `json:"fingerprints"`
	Signing      []signing     `json:"signing"`
	Checks       []check       `json:"checks"`
}

func signatures() signaturesFile {
	return signaturesFile{
		Keys: []playerKey{
			keyIn("the maker of the other files", room, makerSeed),
			keyIn("the same seed in another room", otherRoom, makerSeed),
			keyIn("the guest of the other files", room, guestSeed),
			keyIn("a seed of zeros", room, eddsa.Seed{}),
		},
		Fingerprints: fingerprints(),
		Signing: []signing{
			signs("zeros sign the empty message", eddsa.Seed{}, nil),
			signs("three letters", eddsa.Seed(counting(0, 32)), []byte("abc")),
			signs("a message of several hash blocks", eddsa.Seed(counting(0xe0, 32)), counting(0, 300)),
		},
		Checks: checks(),
	}
}

var makerSeed, guestSeed = eddsa.Seed(counting(0x10, 32)), eddsa.Seed(counting(0x80, 32))

type playerKey struct {
	about
	Secret      string   `json:"secret"`
	Seed        hexBytes `json:"seed"`
	Context     hexBytes `json:"context"`
	SigningSeed hexBytes `json:"signing_seed"`
	Key         hexBytes `json:"public_key"`
	ID          hex64    `json:"key_id"`
	Fingerprint string   `json:"fingerprint"`
}

func keyIn(name string, s secret.Secret, seed eddsa.Seed) playerKey {
	context, key := s.Context(), s.SigningKey(seed).Public()
	id := message.IDOf(key)
	return playerKey{good(name, "signature.key"), s.RevealGrouped(), seed[:], context[:], signingSeed(s, seed), key[:], hex64(id), id.String()}
}

// signingSeed is a step that the reference keeps to itself, and that helps whoever looks for a slip.
func signingSeed(s secret.Secret, seed eddsa.Seed) []byte {
	h := must(blake2b.New256(seed[:]))
	h.Write([]byte(s.RevealGrouped()))
	return h.Sum(nil)
}

type fingerprint struct {
	about
	Text string `json:"text"`
	ID   hex64  `json:"key_id,omitempty"`
}

func fingerprints() []fingerprint {
	const rule = "signature.typed-fingerprint"
	means := func(name, text string) fingerprint { return fingerprint{good(name, rule), text, 0x00ff1e2d3c4b5a69} }
	fails := func(name, text string) fingerprint {
		return fingerprint{bad(name, rule, message.ErrFingerprint), text, 0}
	}
	return []fingerprint{
		means("as shown", "00ff-1e2d-3c4b-5a69"),
		means("capitals, no dashes", "00FF1E2D3C4B5A69"),
		means("a dash missing and one doubled", "00ff1e2d--3c4b-5a69"),
		fails("empty", ""),
		fails("15 digits", "0ff-1e2d-3c4b-5a69"),
		fails("17 digits", "00ff-1e2d-3c4b-5a690"),
		fails("a dash in a group", "00-ff1e2d-3c4b-5a69"),
		fails("a dash in front", "-00ff-1e2d-3c4b-5a69"),
		fails("a dash at the end", "00ff-1e2d-3c4b-5a69-"),
		fails("spaces", "00ff 1e2d 3c4b 5a69"),
		fails("a prefix", "0xff1e2d3c4b5a69"),
		fails("only zeros", "0000-0000-0000-0000"),
	}
}

type signing struct {
	about
	SigningSeed hexBytes `json:"signing_seed"`
	Message     hexBytes `json:"message"`
	Key         hexBytes `json:"public_key"`
	Signature   hexBytes `json:"signature"`
}

func signs(name string, seed eddsa.Seed, text []byte) signing {
	key := eddsa.NewKey(seed)
	return signing{good(name, "signature.scheme"), seed[:], text, new(key.Public())[:], new(key.Sign(text))[:]}
}
