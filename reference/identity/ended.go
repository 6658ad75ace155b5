package identity

import (
	"maps"
	"slices"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// How many ended sessions a game remembers.
const (
	EndedPerAcceptedKey = 1024
	EndedOfOtherKeys    = 65536
)

type ending struct {
	key     message.KeyID
	session wire.Session
}

type memory = simplelru.LRU[ending, struct{}]

func newMemory(size int) *memory {
	m, _ := simplelru.NewLRU[ending, struct{}](size, nil) // fails only for a size below 1
	return m
}

// Ended remembers the sessions that their keys have left behind. Each accepted key has a memory of its own, which no
// stranger can flush by joining again and again. Rule identity.memory.
type Ended struct {
	apart  map[message.KeyID]*memory
	shared *memory
}

// NewEnded returns an empty memory.
func NewEnded() *Ended {
	return &Ended{apart: map[message.KeyID]*memory{}, shared: newMemory(EndedOfOtherKeys)}
}

// Add ends a session of a key.
func (e *Ended) Add(key message.KeyID, session wire.Session) {
	e.memoryOf(key).Add(ending{key, session}, struct{}{})
}

// Has reports whether the key has ended the session.
func (e *Ended) Has(key message.KeyID, session wire.Session) bool {
	return e.memoryOf(key).Contains(ending{key, session})
}

func (e *Ended) memoryOf(key message.KeyID) *memory {
	if own := e.apart[key]; own != nil {
		return own
	}
	return e.shared
}

// SetAccepted names all accepted keys, and moves what is remembered to where it now belongs.
func (e *Ended) SetAccepted(keys []message.KeyID) {
	var moving []ending
	for _, key := range slices.Sorted(maps.Keys(e.apart)) {
		if !slices.Contains(keys, key) {
			moving = append(moving, e.apart[key].Keys()...)
			delete(e.apart, key)
		}
	}
	for _, key := range keys {
		if e.apart[key] == nil {
			e.apart[key] = newMemory(EndedPerAcceptedKey)
		}
	}
	for _, ended := range e.shared.Keys() {
		if e.apart[ended.key] != nil {
			e.shared.Remove(ended)
			moving = append(moving, ended)
		}
	}
	for _, ended := range moving {
		e.Add(ended.key, ended.session)
	}
}
