package secret

import (
	"log/slog"
	"unique"
)

// KeySize is the number of bytes in a message key.
const KeySize = 32

// Key seals and opens the messages of one room. Keys compare with ==. The zero value is no key, and using it panics.
type Key struct {
	bytes unique.Handle[string] // out of fmt's reach, like a Secret's symbols
}

// NewKey returns the key with these bytes, for known answers. A player gets its key from [Secret.MessageKey].
func NewKey(bytes [KeySize]byte) Key { return Key{unique.Make(string(bytes[:]))} }

// Reveal returns a copy of the key's bytes.
func (k Key) Reveal() []byte { return []byte(k.bytes.Value()) }

// String returns the same words for every key.
func (Key) String() string { return "a message key" }

// LogValue returns what String does, also for a handler that writes JSON.
func (k Key) LogValue() slog.Value { return slog.StringValue(k.String()) }
