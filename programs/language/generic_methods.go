// The methods of type parameters, and the calls in closures that were copied, give the same results once inlined.
package main

import (
	"fmt"
	"runtime"
)

type ordered[T any] interface{ less(T) bool }

type version struct{ major, minor int }

func (v version) key() int              { return v.major*100 + v.minor }
func (v version) less(w version) bool   { return v.key() < w.key() }
func (v *version) bump() (old *version) { old, v.minor = v, v.minor+1; return }

type chain struct{ next *chain }

func (c *chain) less(d *chain) bool { return d != nil && (c == nil || c.next.less(d.next)) }

func least[T ordered[T]](first T, rest ...T) T {
	for _, x := range rest {
		if x.less(first) {
			first = x
		}
	}
	return first
}

func bumpAll[T any, P interface {
	*T
	bump() *T
}](s []T) {
	for i := range s {
		P(&s[i]).bump()
	}
}

func (version) caller() string {
	pc, _, _, _ := runtime.Caller(0)
	return runtime.FuncForPC(pc).Name()
}

func named[T interface{ caller() string }](x T) string { return x.caller() }

func bound[T interface{ key() int }](x T) func() int { return x.key }

func square(n int) int { return n * n }

func scaler(by int) func(int) int { return func(n int) int { return square(n) * by } }

var kept func(int) int

func main() {
	versions := []version{{2, 1}, {1, 9}, {1, 10}}
	bumpAll(versions)
	fmt.Println(least(versions[0], versions[1:]...), least(&chain{&chain{}}, &chain{}).next)
	byValue, byPointer := bound(versions[0]), bound(&versions[0])
	versions[0].major = 7
	fmt.Println(byValue(), byPointer(), bound[*version](nil) != nil)
	kept = scaler(3)
	fmt.Println(kept(4), named(version{}), named(&version{}))
	defer func() { fmt.Println(recover() != nil) }()
	named[*version](nil)
}
