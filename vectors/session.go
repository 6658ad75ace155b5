package vectors

import (
	"strconv"
	"strings"
)

type sessionFile struct {
	Windows []windowStory `json:"windows"`
}

type windowStory struct {
	about
	Messages []windowMessage `json:"messages"`
}

type windowMessage struct {
	Counter   uint64 `json:"counter"`
	Delivered bool   `json:"delivered"`
}

// arriving reads counters in the order of their arrival. A star marks one that is delivered.
func arriving(name, rule, counters string) windowStory {
	story := windowStory{about: good(name, rule)}
	for word := range strings.FieldsSeq(counters) {
		digits, delivered := strings.CutSuffix(word, "*")
		story.Messages = append(story.Messages, windowMessage{must(strconv.ParseUint(digits, 10, 32)), delivered})
	}
	return story
}

func session() sessionFile {
	return sessionFile{[]windowStory{
		arriving("a repeat", "replay.repeat", "100* 100"),
		arriving("the lower edge", "replay.window", "100* 37* 37 36 35"),
		arriving("the edge moves", "replay.window", "100* 101* 37 38*"),
		arriving("a step of 63", "replay.window", "100* 163* 100 101*"),
		arriving("a step of 64", "replay.lone-older", "100* 164* 100 101*"),
		arriving("the fourth older one", "replay.fourth-older", "1000* 10 11 12 13* 13"),
		arriving("a run with gaps", "replay.fourth-older", "1000* 10 200 400 936*"),
		arriving("all is forgotten", "replay.forgets", "1000* 10 11 12 13* 12* 11* 10* 14* 1000*"),
		arriving("a repeat starts a new run", "replay.run-rises", "1000* 10 11 12 12 13 14 15*"),
		arriving("a lower counter starts a new run", "replay.run-rises", "1000* 10 11 12 5 6 7 8*"),
		arriving("a new top clears the run", "replay.run-broken", "1000* 10 11 12 1001* 13 14 15 16*"),
		arriving("one within the window does not", "replay.run-broken", "1000* 10 11 12 990* 13*"),
		arriving("nor does a repeat within it", "replay.run-broken", "1000* 10 11 12 1000 13*"),
		arriving("far ahead costs three", "replay.far-ahead", "10* 2147483657* 11 12 13 14*"),
		arriving("any start", "replay.new-session", "3000000000* 3000000001*"),
		arriving("0 at the top", "replay.wrap", "0* 0 1*"),
		arriving("0 within the window", "replay.wrap", "5* 0* 0"),
		arriving("0 below it", "replay.wrap", "64* 0 1*"),
		arriving("the wrap", "replay.wrap", "4294967295* 0* 1* 4294967295 4294967294*"),
		arriving("the wrap, backwards", "replay.wrap", "1* 4294967295* 4294967234* 4294967233"),
		arriving("half the circle ahead is behind", "replay.wrap", "10* 2147483658 11*"),
		arriving("a run that rises through the wrap", "replay.wrap", "1000* 4294967294 4294967295 0 1*"),
	}}
}
