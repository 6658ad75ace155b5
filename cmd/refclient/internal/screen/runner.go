package screen

import (
	"context"
	"time"

	"example.com/coopspec/reference/node"
)

// runner runs the network in the background, so that a slow terminal never stalls the room. The game, the tab and the
// game pane may be touched only by the network, or while it is paused.
type runner struct {
	network node.Network
	turn    func()
	stop    context.CancelFunc
	stopped chan struct{}
}

func (r *runner) resume() {
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	r.stop, r.stopped = stop, stopped
	go func() {
		defer close(stopped)
		for ctx.Err() == nil {
			r.network.RunUntil(ctx, r.afterTurn, time.Hour)
		}
	}()
}

func (r *runner) afterTurn() bool {
	if r.turn != nil {
		r.turn()
	}
	return false
}

func (r *runner) pause() {
	r.stop()
	<-r.stopped
}

// settle has the game carry out what a key has just asked of it.
func (r *runner) settle() {
	r.network.RunUntil(context.Background(), func() bool { return false }, 0)
}
