package big

//go:noescape
func addVV(z, x, y []Word) (carry Word)

//go:noescape
func subVV(z, x, y []Word) (borrow Word)

//go:noescape
func lshVU(z, x []Word, shift uint) (out Word)

//go:noescape
func rshVU(z, x []Word, shift uint) (out Word)

//go:noescape
func mulAddVWW(z, x []Word, by, plus Word) (carry Word)

//go:noescape
func addMulVVWW(z, x, y []Word, by, plus Word) (carry Word)
