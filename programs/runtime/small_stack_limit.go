// SetMaxStack moves the point at which recursion is fatal.
package main

import "runtime/debug"

func down(n int) int { return down(n+1) + 1 }

func main() {
	debug.SetMaxStack(1 << 20)
	down(0)
}
