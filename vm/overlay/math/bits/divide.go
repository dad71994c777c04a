package bits

func Div64(hi, lo, y uint64) (quo, rem uint64) {
	if y <= hi {
		panic([...]error{divideError, overflowError}[min(y, 1)])
	}
	return divide(hi, lo, y)
}

func divide(hi, lo, y uint64) (quo, rem uint64)
