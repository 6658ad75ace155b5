package node_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
)

func TestAgendaRingsWhatAMapWould(t *testing.T) {
	type change struct {
		Alarm, At    uint8
		Cancel, Ring bool
	}
	for seed := range int64(50) {
		var changes []change
		fuzz.NewWithSeed(seed).NilChance(0).NumElements(200, 200).Fuzz(&changes)

		var (
			agenda node.Agenda[int]
			alarms [16]node.Alarm[int]
			model  = map[int]node.Time{}
		)
		for _, c := range changes {
			owner, at := int(c.Alarm)%len(alarms), node.Time(c.At)
			alarms[owner].Owner = owner
			switch {
			case c.Cancel && c.Ring:
				rung := slices.Collect(agenda.Due(at))
				require.True(t, slices.IsSortedFunc(rung, func(a, b int) int { return cmp.Compare(model[a], model[b]) }))
				before := len(model)
				maps.DeleteFunc(model, func(_ int, due node.Time) bool { return due <= at })
				require.Len(t, rung, before-len(model))
			case c.Cancel:
				agenda.Set(&alarms[owner], node.Never)
				delete(model, owner)
			default:
				agenda.Set(&alarms[owner], at)
				model[owner] = at
			}
			require.Len(t, model, agenda.Len())
			require.Equal(t, slices.Min(append(slices.Collect(maps.Values(model)), node.Never)), agenda.Next())
		}
	}
}
