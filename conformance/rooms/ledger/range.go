package ledger

import "fmt"

// Range is a number of keys that is known only within bounds, since a message may or may not have arrived.
type Range struct{ Least, Most int }

func exactly(n int) Range { return Range{n, n} }

func (r Range) String() string {
	if r.Least == r.Most {
		return fmt.Sprint(r.Least)
	}
	return fmt.Sprintf("%d to %d", r.Least, r.Most)
}

func (r Range) plus(o Range) Range    { return Range{r.Least + o.Least, r.Most + o.Most} }
func (r Range) minus(o Range) Range   { return Range{r.Least - o.Most, r.Most - o.Least} }
func (r Range) atLeast(o Range) Range { return Range{max(r.Least, o.Least), max(r.Most, o.Most)} }
func (r Range) atMost(o Range) Range  { return Range{min(r.Least, o.Least), min(r.Most, o.Most)} }
func (r Range) or(o Range) Range      { return Range{min(r.Least, o.Least), max(r.Most, o.Most)} }
