package settings

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/coopspec/reference/message"
)

// MaxTestSets is the most items in coop_test_set.
const MaxTestSets = 8

// Frame counts the frames of play since a save was loaded.
type Frame uint32

// TestSet is a change that the game makes to its save as if its player had.
type TestSet struct {
	Hash  message.Hash
	Value int32
	Frame Frame
}

// parseTestSets returns the items before the first bad one.
func parseTestSets(text string) (sets []TestSet, err error) {
	for i, item := range strings.FieldsFunc(text, isSeparator) {
		if i == MaxTestSets {
			return sets, fmt.Errorf("it has over %d items, so the rest are dropped", MaxTestSets)
		}
		hashText, rest, _ := strings.Cut(item, "=")
		valueText, frameText, _ := strings.Cut(rest, "@")
		hash, errHash := ParseHash(hashText)
		value, errValue := strconv.ParseInt(valueText, 0, 32)
		frame, errFrame := strconv.ParseUint(frameText, 0, 32)
		if errHash != nil || errValue != nil || errFrame != nil {
			return sets, fmt.Errorf("item %d is not hash=value@frame, such as 10000001=1@60, so it and the rest are dropped", i+1)
		}
		sets = append(sets, TestSet{hash, int32(value), Frame(frame)})
	}
	return sets, nil
}
