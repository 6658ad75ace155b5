package node

import (
	"container/heap"
	"iter"
)

// Alarm is its owner's one place in an Agenda. It is not set until the Agenda sets it.
type Alarm[Owner any] struct {
	Owner Owner
	at    Time
	place int // in the heap, from 1; 0 when not set
}

// Agenda keeps alarms in the order of their times, so that waking costs nothing for those not due.
// The zero value is empty.
type Agenda[Owner any] struct {
	alarms alarmHeap[Owner]
}

// Set moves an alarm to a new time. Never takes it off the agenda.
func (a *Agenda[Owner]) Set(alarm *Alarm[Owner], at Time) {
	set, moved := alarm.place != 0, alarm.at != at
	alarm.at = at
	switch {
	case set && at == Never:
		heap.Remove(&a.alarms, alarm.place-1)
	case set && moved:
		heap.Fix(&a.alarms, alarm.place-1)
	case !set && at != Never:
		heap.Push(&a.alarms, alarm)
	}
}

// Len is the number of alarms that are set.
func (a *Agenda[Owner]) Len() int { return len(a.alarms) }

// Next returns the time of the earliest alarm, or Never.
func (a *Agenda[Owner]) Next() Time {
	if len(a.alarms) == 0 {
		return Never
	}
	return a.alarms[0].at
}

// Due yields the owner of each alarm that is due at now, earliest first, and takes the alarm off.
func (a *Agenda[Owner]) Due(now Time) iter.Seq[Owner] {
	return func(yield func(Owner) bool) {
		for a.Len() > 0 && a.Next() <= now {
			alarm := a.alarms[0]
			a.Set(alarm, Never)
			if !yield(alarm.Owner) {
				return
			}
		}
	}
}

type alarmHeap[Owner any] []*Alarm[Owner]

func (h *alarmHeap[Owner]) Len() int           { return len(*h) }
func (h *alarmHeap[Owner]) Less(i, j int) bool { return (*h)[i].at < (*h)[j].at }

func (h *alarmHeap[Owner]) Swap(i, j int) {
	s := *h
	s[i], s[j] = s[j], s[i]
	s[i].place, s[j].place = i+1, j+1
}

func (h *alarmHeap[Owner]) Push(x any) {
	alarm := x.(*Alarm[Owner])
	*h = append(*h, alarm)
	alarm.place = len(*h)
}

func (h *alarmHeap[Owner]) Pop() any {
	last := len(*h) - 1
	alarm := (*h)[last]
	alarm.place, (*h)[last], *h = 0, nil, (*h)[:last]
	return alarm
}
