package sha3

//go:noescape
func keccakF1600(state *[200]byte)
