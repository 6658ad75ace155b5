package rooms

import (
	"slices"

	"example.com/coopspec/reference/node/impair"
)

// Shrink returns a story with as few steps and as little haste as it can find, for which fails still holds.
func Shrink(story Story, fails func(Story) bool) Story {
	try := func(change func(*Story)) bool {
		simpler := story
		simpler.Steps = slices.Clone(story.Steps)
		change(&simpler)
		if (simpler.Network == story.Network && slices.Equal(simpler.Steps, story.Steps)) || !fails(simpler) {
			return false
		}
		story = simpler
		return true
	}
	for shrunk := true; shrunk; {
		shrunk = try(func(s *Story) { s.Network = impair.Conditions{} })
		for size := len(story.Steps) / 2; size > 0; size /= 2 {
			for i := len(story.Steps) - size; i >= 0; i -= size {
				shrunk = try(func(s *Story) { s.Steps = slices.Delete(s.Steps, i, i+size) }) || shrunk
			}
		}
		for i := range story.Steps {
			shrunk = try(func(s *Story) { s.Steps[i].Haste = 0 }) || shrunk
		}
	}
	return story
}
