package socket

import (
	"context"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const insideVariable = "COOPSPEC_IN_NAMESPACE"

// inNamespace runs the test again on both paths, in a network namespace that has only what the commands give it. The
// namespace has no name, and ends with the process.
func inNamespace(t *testing.T, commands []string, test func(*testing.T, Options)) {
	if os.Getenv(insideVariable) != "" {
		for _, command := range append([]string{"ip link set lo up"}, commands...) {
			words := strings.Fields(command)
			if output, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
				t.Skipf("needs iproute2 and its kernel modules: %s: %v: %s", command, err, output)
			}
		}
		// Datagrams left in a slow queue would keep the namespace alive for hours, and the ICMP errors that they draw
		// would fill a buffer that the whole machine shares. Without such a queue the command fails, harmlessly.
		defer func() { _ = exec.Command("tc", "qdisc", "del", "dev", "lo", "root").Run() }()
		onBothPaths(t, test)
		return
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=1m", "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), insideVariable+"=1", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := again.CombinedOutput()
	switch {
	case again.ProcessState == nil:
		t.Skipf("cannot make a network namespace: %v", err)
	case strings.Contains(string(output), "--- SKIP"):
		t.Skip(string(output))
	}
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS: "+t.Name()+"/portable")
}

func TestAnAnswerLeavesFromTheAddressThatWasAsked(t *testing.T) {
	inNamespace(t, []string{
		"ip address add 10.0.1.1/24 dev lo", "ip address add 10.0.1.2/24 dev lo", "ip address add 10.0.2.1/24 dev lo",
		"ip address add fd00:1::1/64 dev lo nodad", "ip address add fd00:1::2/64 dev lo nodad", "ip address add fd00:2::1/64 dev lo nodad",
		"ip address add fe80::1/64 dev lo nodad", "ip address add fe80::2/64 dev lo nodad",
	}, func(t *testing.T, options Options) {
		ipv4 := map[string][]string{"10.0.1.1": {"10.0.1.1", "10.0.1.2", "10.0.2.1", "127.0.0.9"}}
		both := map[string][]string{
			"10.0.1.1": ipv4["10.0.1.1"], "fd00:1::1": {"fd00:1::1", "fd00:1::2", "fd00:2::1"}, "fe80::1%lo": {"fe80::2%lo"},
		}
		for bound, askedBy := range map[string]map[string][]string{"0.0.0.0:0": ipv4, "[::]:0": both} {
			s := listen(t, bound, options)
			l, e := run(t, s)
			for from, addresses := range askedBy {
				c := newClient(t, from)
				for _, address := range addresses {
					asked := netip.AddrPortFrom(netip.MustParseAddr(address), s.Address().Port())
					c.send(asked, []byte("who answers?"))
					_, answerer := c.read()
					assert.Equal(t, asked, answerer, "bound to %s", bound)
					l.Do(func(node.Time, node.Sender) {
						assert.Equal(t, netip.MustParseAddr(from).WithZone(""), e.last.Remote.Addr().WithZone(""), "never mapped")
					})
				}
			}
		}
	})
}

func TestBadDestinationsCostTheOthersOfABatchNothing(t *testing.T) {
	inNamespace(t, []string{"ip route add prohibit 10.9.0.0/16"}, func(t *testing.T, options Options) {
		s, c := listen(t, "0.0.0.0:0", options), newClient(t, "127.0.0.1")
		l, _ := run(t, s)
		bad := []node.Endpoint{
			{Remote: netip.MustParseAddrPort("10.8.0.1:1")},                       // no route
			{Remote: netip.MustParseAddrPort("10.9.0.1:1")},                       // forbidden
			{Remote: netip.MustParseAddrPort("127.0.0.1:0")},                      // a forged source port
			{Remote: netip.MustParseAddrPort("[::1]:1")},                          // the other family
			{Remote: c.endpoint().Remote, Local: netip.MustParseAddr("10.7.0.1")}, // an address that the host has lost
		}
		l.Do(func(_ node.Time, out node.Sender) {
			for i, to := range bad {
				out.Send(to, []byte("lost"))
				out.Send(c.endpoint(), []byte{byte(i)})
				out.Send(to, []byte("lost"))
			}
		})
		for i := range bad {
			require.Equal(t, string(byte(i)), c.text())
		}
		assert.Equal(t, Stats{Sent: uint64(len(bad)), Refused: 2 * uint64(len(bad))}, l.Stats())
	})
}

func TestAFullSendBufferStarvesNobody(t *testing.T) {
	inNamespace(t, []string{"tc qdisc add dev lo root tbf rate 2mbit burst 4kb limit 10mb"}, func(t *testing.T, options Options) {
		options.Buffer = 64 << 10
		l, _ := run(t, listen(t, "127.0.0.1:0", options))
		c, datagram := newClient(t, "127.0.0.1"), make([]byte, 500)
		to := c.endpoint()
		const filling, measured = 200, 400 // the buffer holds about 100
		sending, stop := context.WithCancel(t.Context())
		defer stop()
		go func() {
			for ; sending.Err() == nil; time.Sleep(200 * time.Microsecond) {
				l.Do(func(_ node.Time, out node.Sender) {
					for member := range byte(wire.MaxMembers) {
						datagram[0] = member
						out.Send(to, datagram)
					}
				})
			}
		}()
		var got [wire.MaxMembers]int
		for i := range filling + measured {
			if datagram, _ := c.read(); i >= filling {
				got[datagram[0]]++
			}
		}
		for member := range got {
			assert.Greater(t, got[member], measured/len(got)/4, "%v", got)
		}
	})
}

func TestALinkThatTakesNothingDoesNotHoldTheLoop(t *testing.T) {
	inNamespace(t, []string{"tc qdisc add dev lo root tbf rate 100bit burst 2kb limit 10mb"}, func(t *testing.T, options Options) {
		options.Buffer = 64 << 10
		l, _ := run(t, listen(t, "127.0.0.1:0", options))
		to := newClient(t, "127.0.0.1").endpoint()
		l.Do(func(_ node.Time, out node.Sender) { // would take hours if it waited for room
			for range 1000 {
				out.Send(to, make([]byte, 500))
			}
		})
		stats := l.Stats()
		assert.Greater(t, stats.NoRoom, uint64(500))
		assert.EqualValues(t, 1000, stats.Sent+stats.NoRoom)
	})
}

func TestAnOversizedDatagramIsNeverCutToALawfulOne(t *testing.T) {
	onBothPaths(t, func(t *testing.T, options Options) {
		s, c := listen(t, "127.0.0.1:0", options), newClient(t, "127.0.0.1")
		run(t, s)
		for _, size := range []int{wire.MaxDatagram + 1, slotSize, slotSize + 1, 65507} {
			c.send(s.Address(), make([]byte, size))
			seen, _ := c.read()
			assert.Greater(t, len(seen), wire.MaxDatagram)
		}
	})
}

func TestTheSystemsDropsAreCounted(t *testing.T) {
	onBothPaths(t, func(t *testing.T, options Options) {
		options.Buffer = 64 << 10
		s, c := listen(t, "127.0.0.1:0", options), newClient(t, "127.0.0.1")
		const sent = 1000
		for range sent {
			c.send(s.Address(), make([]byte, 1000))
		}
		l, _ := run(t, s)
		require.Eventually(t, func() bool {
			queue, _ := s.Queue()
			return queue.Dropped > 0 && queue.Dropped+l.Stats().Sent == sent
		}, patience, time.Millisecond)
		queue, known := s.Queue()
		assert.True(t, known)
		assert.Equal(t, options.Buffer, queue.Size)
	})
}

func TestLoopbackOnlyHearsNoOtherInterface(t *testing.T) {
	inNamespace(t, []string{"ip link add lan0 type veth peer name lan1", "ip address add 10.0.1.1/24 dev lan0", "ip link set lan0 up"},
		func(t *testing.T, options Options) {
			options.LoopbackOnly = true
			s, c := listen(t, "0.0.0.0:0", options), newClient(t, "0.0.0.0")
			run(t, s)
			c.send(netip.AddrPortFrom(netip.MustParseAddr("10.0.1.1"), s.Address().Port()), []byte("outside"))
			c.send(netip.AddrPortFrom(netip.MustParseAddr("127.5.5.5"), s.Address().Port()), []byte("loopback"))
			assert.Equal(t, "loopback", c.text())
		})
}
