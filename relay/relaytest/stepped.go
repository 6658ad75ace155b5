package relaytest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"strconv"
	"strings"
)

// decodeAt decodes raw into target, with each stepped value {"first": v, "step": d} taken at this index.
func decodeAt[Target any](raw json.RawMessage, index int, target *Target) error {
	if bytes.Contains(raw, []byte(`"first"`)) {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber() // floats would round 64-bit values
		var tree any
		if err := decoder.Decode(&tree); err != nil {
			return err
		}
		var err error
		if raw, err = json.Marshal(resolve(tree, int64(index))); err != nil {
			return err
		}
	}
	return json.Unmarshal(raw, target)
}

func resolve(tree any, index int64) any {
	switch t := tree.(type) {
	case []any:
		for i := range t {
			t[i] = resolve(t[i], index)
		}
	case map[string]any:
		if first, stepped := t["first"]; stepped {
			return advance(fmt.Sprint(first), times(t["step"], index), times(t["port_step"], index))
		}
		for key := range t {
			t[key] = resolve(t[key], index)
		}
	}
	return tree
}

func times(step any, index int64) *big.Int {
	product := new(big.Int)
	if number, ok := step.(json.Number); ok {
		product.SetString(string(number), 10)
	}
	return product.Mul(product, big.NewInt(index))
}

// advance steps a number, an address or a symbol.
func advance(first string, by, portBy *big.Int) any {
	if number, ok := new(big.Int).SetString(first, 10); ok {
		return number.Add(number, by)
	}
	if address, err := netip.ParseAddrPort(first); err == nil {
		raw := address.Addr().AsSlice()
		ip, _ := netip.AddrFromSlice(by.Add(by, new(big.Int).SetBytes(raw)).FillBytes(raw))
		return netip.AddrPortFrom(ip, address.Port()+uint16(portBy.Int64()))
	}
	kind := strings.TrimRight(first, "0123456789")
	number, _ := strconv.ParseInt(first[len(kind):], 10, 64) // a bad symbol fails later, as unbound
	return kind + strconv.FormatInt(number+by.Int64(), 10)
}
