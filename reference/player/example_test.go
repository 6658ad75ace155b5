package player_test

import (
	"fmt"
	"log"
	"time"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
)

func Example() {
	const chest, keys message.Hash = 1, 2
	game := player.Game{Table: []message.Row{player.Flag(message.Progress, chest), player.Count(message.Keys, keys, 15)}}
	room, err := playertest.NewRoom(game, 1)
	if err != nil {
		log.Fatal(err)
	}
	mira, tomas := room.Add("Mira", profile.Values{keys: 1}), room.Add("Tomas", nil)
	if err := room.Gather(); err != nil { // Mira makes the room, Tomas joins, and both accept
		log.Fatal(err)
	}
	mira.Observe = func(event player.Event) {
		if write, ok := event.(player.Write); ok {
			fmt.Println("Mira gets", write.Category, write.Value)
		}
	}
	tomas.Set(chest, 1)
	tomas.Add(keys, 3)
	room.Run(time.Second)
	// Output:
	// Mira gets progress 1
	// Mira gets keys 4
}
