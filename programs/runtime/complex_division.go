// Complex division with zeros, infinities and NaNs.
package main

import (
	"fmt"
	"math"
)

func main() {
	inf, nan := math.Inf(1), math.NaN()
	values := []complex128{0, 1 + 2i, -3e300 + 4e300i, complex(inf, -1), complex(nan, -inf), complex(nan, 1)}
	for _, a := range values {
		for _, b := range values {
			fmt.Print(a/b, " ")
		}
		fmt.Println()
	}
}
