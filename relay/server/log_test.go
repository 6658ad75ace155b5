package server

import (
	"bufio"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/relay"
)

func TestALogThatNobodyReadsLosesLinesAndSaysSo(t *testing.T) {
	reader, writer := io.Pipe()
	l := newLog()
	l.start(writer)
	for range 2 * logQueue {
		l.print("a line") // would hang here if it blocked
	}
	lines, kept := bufio.NewScanner(reader), 0
	for lines.Scan() && strings.HasSuffix(lines.Text(), "a line") {
		kept++
	}
	assert.InDelta(t, logQueue, kept, 1)
	assert.Regexp(t, `^\d\d:\d\d:\d\d log: 409[56] lines were lost`, lines.Text())

	l.print("never read")
	l.close() // would hang here if a stop waited for the reader
	require.NoError(t, reader.Close())
}

func journalOf(detail Detail, events ...relay.Event) (lines []string) {
	j := Journal{Detail: detail, Print: func(line string) { lines = append(lines, line) }}
	for _, e := range events {
		j.Observe(e)
	}
	return lines
}

func TestTheJournalHoldsAddressesAndJoinsOnlyOnRequest(t *testing.T) {
	from := netip.MustParseAddrPort("127.1.2.3:4000")
	events := []relay.Event{
		{Kind: relay.JoinCharged, From: from, Purpose: "new room", JoinsLeft: 18.96},
		{Kind: relay.RoomMade, Room: 0xbeef, OpenRooms: 1},
		{Kind: relay.MemberJoined, From: from, Room: 0xbeef, Member: 1, Name: "ミラ\u2028\" left", Live: 1},
	}
	assert.Equal(t, []string{
		`room 0000beef made (1 open)`,
		`room 0000beef: "ミラ\u2028\" left" (member 1) joined (1/8)`,
	}, journalOf(Detail{}, events...))
	assert.Equal(t, []string{
		`join charged from 127.1.2.0/24 for new room (19.0 left)`,
		`room 0000beef made (1 open)`,
		`room 0000beef: "ミラ\u2028\" left" (member 1 from 127.1.2.3:4000) joined (1/8)`,
	}, journalOf(Detail{Addresses: true, Joins: true}, events...))
}

func TestSpentJoinsAreLoggedOnceInTenSeconds(t *testing.T) {
	var events []relay.Event
	for second := range 12 {
		events = append(events, relay.Event{Kind: relay.JoinsSpent, At: node.Time(time.Duration(second) * time.Second)})
	}
	assert.Equal(t, []string{
		"refused a join: its network has none left (1 so far)",
		"refused a join: its network has none left (11 so far)",
	}, journalOf(Detail{Joins: true}, events...))
}
