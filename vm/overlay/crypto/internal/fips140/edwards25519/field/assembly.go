package field

//go:noescape
func feMul(out, a, b *Element)

//go:noescape
func feSquare(out, a *Element)
