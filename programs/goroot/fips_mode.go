//go:debug fips140=on
package main

import "crypto/fips140"

func main() { println(fips140.Enabled()) }
