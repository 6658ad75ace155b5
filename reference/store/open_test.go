package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/store"
)

func TestAnOpenStoreKeepsAHeldFlagInItsCategory(t *testing.T) {
	o, song := store.NewOpen(1), message.Row{Hash: 7, Category: message.Songs}
	assert.True(t, o.Learn(message.Row{Hash: 7}))
	o.Merge(7, 1)
	assert.False(t, o.Learn(song))
	assert.Equal(t, []message.Flag{{Hash: 7, Value: 1}}, o.Flags())
	assert.False(t, o.HoldsNothing())

	o.Forget(7)
	assert.True(t, o.HoldsNothing())
	assert.False(t, o.Learn(message.Row{Hash: 7, Category: message.Keys}))
	assert.True(t, o.Learn(song))
}

func TestAnOpenStoreStopsLearningAtItsLimits(t *testing.T) {
	for category, limit := range map[message.Category]int{message.Progress: store.MaxRows, message.Keys: store.MaxLearntCounters} {
		o, learnt := store.NewOpen(1), 0
		for hash := range message.Hash(limit + 5) {
			if o.Learn(message.Row{Hash: hash, Category: category}) {
				learnt++
			}
		}
		assert.Equal(t, limit, learnt)
	}
}
