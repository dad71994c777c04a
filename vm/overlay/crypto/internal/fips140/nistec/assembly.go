package nistec

//go:noescape
func p256Mul(out, a, b *p256Element)

//go:noescape
func p256Sqr(out, a *p256Element, times int)

//go:noescape
func p256FromMont(out, a *p256Element)

//go:noescape
func p256OrdMul(out, a, b *p256OrdElement)

//go:noescape
func p256OrdSqr(out, a *p256OrdElement, times int)

//go:noescape
func p256NegCond(a *p256Element, negates int)

//go:noescape
func p256MovCond(out, a, b *P256Point, takesA int)

//go:noescape
func p256Select(out *P256Point, table *p256Table, position int)

//go:noescape
func p256SelectAffine(out *p256AffinePoint, table *p256AffineTable, position int)

//go:noescape
func p256PointDoubleAsm(out, a *P256Point)

//go:noescape
func p256PointAddAsm(out, a, b *P256Point) (areEqual int)

//go:noescape
func p256PointAddAffineAsm(out, a *P256Point, b *p256AffinePoint, subtracts, hasB, hasA int)
