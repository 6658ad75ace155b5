package relay

import (
	"net/netip"

	"example.com/coopspec/reference/node"
)

// NetworkOf returns the network that an address is charged to: its IPv4 /24 or its IPv6 /48. Rule network.extent.
func NetworkOf(address netip.AddrPort) netip.Prefix {
	ip, bits := address.Addr().Unmap(), 48
	if ip.Is4() {
		bits = 24
	}
	network, _ := ip.Prefix(bits) // both sizes fit their family
	return network
}

// networkBudgets holds one kind of budget for each network that has spent some of it. Challenges and joins have a
// table each, so that forged addresses, which can only draw challenges, never take the place of a network that joins.
type networkBudgets struct {
	limit   limit
	most    int
	budgets map[netip.Prefix]*networkBudget
	refills node.Agenda[netip.Prefix]
}

type networkBudget struct {
	bucket
	full node.Alarm[netip.Prefix]
}

// newNetworkBudgets returns a table with room for so many networks. Rule capacity.networks.
func newNetworkBudgets(l limit, most int) networkBudgets {
	return networkBudgets{limit: l, most: most, budgets: map[netip.Prefix]*networkBudget{}}
}

// take charges a network 1, and returns what it has left. A new network gets nothing while the table is full.
func (t *networkBudgets) take(now node.Time, network netip.Prefix) (left float64, ok bool) {
	budget := t.budgets[network]
	if budget == nil {
		if t.forgetFull(now); len(t.budgets) >= t.most {
			return 0, false
		}
		budget = &networkBudget{full: node.Alarm[netip.Prefix]{Owner: network}}
		t.budgets[network] = budget
	}
	if !budget.take(now, t.limit, 1) {
		return 0, false
	}
	t.refills.Set(&budget.full, budget.fullAt(t.limit))
	return budget.left(now, t.limit), true
}

// forgetFull forgets the budgets that are as good as new. Rule capacity.forged-addresses.
func (t *networkBudgets) forgetFull(now node.Time) {
	for network := range t.refills.Due(now) {
		delete(t.budgets, network)
	}
}
