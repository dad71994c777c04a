package rand

import "internal/rt"

func runtime_rand() uint64 { return rt.Random() }
