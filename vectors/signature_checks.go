package vectors

import (
	"encoding/hex"

	"example.com/coopspec/reference/wire"
)

// Why a signature fails, in the order of the checks. A verifier need not tell them apart.
const (
	errPoint     wire.Fault = "not a point"
	errScalar    wire.Fault = "s too large"
	errSignature wire.Fault = "wrong signature"
)

type check struct {
	about
	Key       hexBytes `json:"public_key"`
	Message   hexBytes `json:"message"`
	Signature hexBytes `json:"signature"`
}

func checked(what about, message, key, r, s string) check {
	return check{what, must(hex.DecodeString(key)), hexBytes(message), must(hex.DecodeString(r + s))}
}

// checks are answers of NX2navi's C engine (commit 7f3ddf78, with Monocypher 4.0.2).
func checks() []check {
	const binding, refused, lenient = "signature.binding", "signature.refused", "signature.lenient"
	const (
		signer  = "b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790"
		goodR   = "296b6103e7f306f3e1700de8913cd0a6e84205cd763235dcd135dee56c0e73a6"
		goodS   = "b18625bf6e919d0cdeb0aea2674183173ee679b963d24a1c5f766bfc9e338a00"
		anyR    = "caeaf2821569203b5641d66da435690c37111b32680c8fc05ddfe57462b1fd45" // with anyS, it passes for any key of small order
		anyS    = "bca7bc89a8b2d7f769211ca3c9c5d869710e9cbb616bee010af365ef0933d40e"
		neutral = "0100000000000000000000000000000000000000000000000000000000000000"
		zeros   = "0000000000000000000000000000000000000000000000000000000000000000"
	)
	return []check{
		checked(good("nothing changed", binding), "edge case",
			signer, goodR, goodS),
		checked(good("any r will do", lenient), "edge case",
			signer, anyR, "a4427781eee4bbf8d8bed7b18eb0889c8fa97b1f12faecc0724348f7311fa007"),
		checked(bad("another message", binding, errSignature), "edge casf",
			signer, goodR, goodS),
		checked(bad("another R", binding, errSignature), "edge case",
			signer, "286b6103e7f306f3e1700de8913cd0a6e84205cd763235dcd135dee56c0e73a6", goodS),
		checked(bad("another s", binding, errSignature), "edge case",
			signer, goodR, "b08625bf6e919d0cdeb0aea2674183173ee679b963d24a1c5f766bfc9e338a00"),
		checked(bad("another key", binding, errSignature), "edge case",
			"19d3d919475deed4696b5d13018151d1af88b2bd3bcff048b45031c1f36d1858", goodR, goodS),
		checked(bad("made with SHA-512", "signature.scheme", errSignature), "edge case",
			"7cef2a9c2a6a3de9f57e95ffe8a4b93038899a0c50098aa0d04a5dca3f9b5835", "29253e56f8800faa1311045d5b0ecbe08c076aa553ca056e3cd1b46f3d446110", "fd064097038f0d4ef468c47f4b36a68aca3697c7381f1a436308098e3987250b"),
		checked(bad("L added to s", refused, errScalar), "edge case",
			signer, goodR, "9e5a1b1c89f4af64b44da645463b622c3ee679b963d24a1c5f766bfc9e338a10"),
		checked(bad("the top bit of s set", refused, errScalar), "edge case",
			signer, goodR, "b18625bf6e919d0cdeb0aea2674183173ee679b963d24a1c5f766bfc9e338a80"),
		checked(good("s = 0", lenient), "edge case",
			neutral, neutral, zeros),
		checked(good("s = L - 1", refused), "edge case",
			neutral, "58666666666666666666666666666666666666666666666666666666666666e6", "ecd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010"),
		checked(bad("s = L", refused, errScalar), "edge case",
			neutral, neutral, "edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010"),
		checked(bad("R is no point", refused, errPoint), "edge case",
			signer, "0200000000000000000000000000000000000000000000000000000000000000", "a13cb28f519352b52fb489dd395420b314e9317704eb2f656ddd113126581407"),
		checked(bad("the key is no point", refused, errPoint), "edge case",
			"0200000000000000000000000000000000000000000000000000000000000000", anyR, anyS),
		checked(good("only zeros", lenient), "edge case",
			zeros, zeros, zeros),
		checked(good("R plus a point of order 8", lenient), "edge case",
			signer, "84ff14608261e1dcc2da7826f7faa76e0ee8420952da61c0e0133a6c5ac5d1f0", "ae0a140a6bf01aebf834ce2a7ef1ec49bdf0ffc0a4c168a0b1cafefe500c370e"),
		checked(good("R plus a point of order 2", lenient), "edge case",
			signer, "23150d7dea96dfc4a9be29925bca96f3c8eee4cd97f3703fa2201a8b9d4e02ba", "c906a677e8c8ad22d03c93095ab8d773e622fe24952673b0d70828f5e6576a00"),
		checked(good("a key plus a point of order 8", lenient), "mixed 0",
			"233dbf270ff03013685cbf935c2afe7c9d812ee7ca78f19e7b2d61c64fe3b6d8", anyR, "5b1c57ca966b2834af0686ceee2571e0ef6c492f02750c3b2668bc4cbadcbd01"),
		checked(good("a neutral R", lenient), "edge case",
			signer, neutral, "81afca47a995e12d4253502ba698168dc5603d183de998404b754b5ea826600b"),
		checked(good("an R of order 8", lenient), "edge case",
			signer, "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a", "fa8f741b52b4dc784b73f6df82f0456d28514dd79d9da39052f74f45f4f96c01"),
		checked(good("a neutral key", lenient), "edge case",
			neutral, anyR, anyS),
		checked(good("a key of order 8", lenient), "edge case",
			"c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a", anyR, anyS),
		checked(good("R written with y = p", lenient), "edge case",
			signer, "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", "fa4e4e03b5e1fc80665d9a50c9533916338e27ebf1cc1a6d1829fec7629b400e"),
		checked(good("R written with y = p + 1", lenient), "edge case",
			signer, "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", "16c3ebd168e81ce8be913769bbf42fccbd588194cf6ce9a807c9fd13bf56cf0b"),
		checked(good("R written with x = 0 and the sign bit", lenient), "edge case",
			signer, "0100000000000000000000000000000000000000000000000000000000000080", "e6216d63c0e370a6b25b729d62354ea0fcb51be6b63b1aed092ea707cb569406"),
		checked(good("R written with y = p + 1 and the sign bit", lenient), "edge case",
			signer, "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff", "37de7e78ec1436940e0a3e76d10990128d9492ee5da17f83339d954de7fca30d"),
		checked(good("a key written with y = p", lenient), "edge case",
			"edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", anyR, anyS),
		checked(good("a key written with y = p + 1", lenient), "edge case",
			"eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", anyR, anyS),
		checked(good("a key written with x = 0 and the sign bit", lenient), "edge case",
			"0100000000000000000000000000000000000000000000000000000000000080", anyR, anyS),
		checked(good("a key written with y = p + 1 and the sign bit", lenient), "edge case",
			"eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff", anyR, anyS),
		checked(bad("R hashed in another spelling than it has", lenient, errSignature), "edge case",
			signer, "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", "81afca47a995e12d4253502ba698168dc5603d183de998404b754b5ea826600b"),
	}
}
