// Advice: Use the Append form
package main

import "strconv"

var digits []byte

func before(i int) int { return len(strconv.Itoa(1000 * i)) }

func after(i int) int {
	digits = strconv.AppendInt(digits[:0], int64(1000*i), 10)
	return len(digits)
}
