package impair

import (
	"container/heap"

	"example.com/coopspec/reference/node"
)

// queue is a heap by time of arrival, and then by order of sending.
type queue[Datagram any] struct {
	flights []flight[Datagram]
	added   uint64
}

type flight[Datagram any] struct {
	arrives  node.Time
	number   uint64
	datagram Datagram
}

func (q *queue[Datagram]) add(arrives node.Time, d Datagram) {
	q.added++
	heap.Push(q, flight[Datagram]{arrives, q.added, d})
}

func (q *queue[Datagram]) next() node.Time {
	if len(q.flights) == 0 {
		return node.Never
	}
	return q.flights[0].arrives
}

func (q *queue[Datagram]) take() Datagram { return heap.Pop(q).(flight[Datagram]).datagram }

func (q *queue[Datagram]) Len() int      { return len(q.flights) }
func (q *queue[Datagram]) Swap(i, j int) { q.flights[i], q.flights[j] = q.flights[j], q.flights[i] }
func (q *queue[Datagram]) Push(f any)    { q.flights = append(q.flights, f.(flight[Datagram])) }

func (q *queue[Datagram]) Less(i, j int) bool {
	a, b := &q.flights[i], &q.flights[j]
	return a.arrives < b.arrives || a.arrives == b.arrives && a.number < b.number
}

func (q *queue[Datagram]) Pop() any {
	last := len(q.flights) - 1
	f := q.flights[last]
	q.flights[last], q.flights = flight[Datagram]{}, q.flights[:last]
	return f
}
