package load

import (
	"time"

	"github.com/prometheus/procfs"
)

// usage is that of a process and all beneath it, since a command's shell may stay.
type usage struct {
	cpu            time.Duration
	resident, peak uint64
}

// family returns a process and its descendants.
func family(pid int) []int {
	all, _ := procfs.AllProcs() // without /proc the usage is zero, and the report leaves it out
	children := map[int][]int{}
	for _, p := range all {
		if stat, err := p.Stat(); err == nil {
			children[stat.PPID] = append(children[stat.PPID], p.PID)
		}
	}
	found := []int{pid}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// usageOf skips a process or thread that has ended. It reads the scheduler's times, which are exact.
func usageOf(pids []int) (u usage) {
	for _, pid := range pids {
		threads, _ := procfs.AllThreads(pid)
		for _, thread := range threads {
			times, _ := thread.Schedstat()
			u.cpu += time.Duration(times.RunningNanoseconds)
		}
		if process, err := procfs.NewProc(pid); err == nil {
			status, _ := process.NewStatus()
			u.resident, u.peak = u.resident+status.VmRSS, u.peak+status.VmHWM
		}
	}
	return u
}
