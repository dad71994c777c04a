package bigmod

//go:noescape
func addMulVVW(z, x []uint, y uint) (carry uint)

//go:noescape
func addMulVVW1024(z, x *uint, y uint) (carry uint)

//go:noescape
func addMulVVW1536(z, x *uint, y uint) (carry uint)

//go:noescape
func addMulVVW2048(z, x *uint, y uint) (carry uint)
