// No dependency imports this package, but one can reach it through core.
package below

type Item struct{ N int }
type Sink interface{ Put(*Item) }

//go:noinline
func Emit(s Sink, n int) { s.Put(&Item{n}) }
