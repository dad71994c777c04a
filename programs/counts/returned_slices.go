// Which slices that are built by append and handed on start in the frame. Each line has the objects made and the
// capacity, for 1, 3 and 5 elements.
package main

import (
	"fmt"
	"testing"
)

var (
	number         int
	global, result []int
	other          = []int{1}
	holder         = &box{}
)

type box struct{ s []int }
type ints []int

//go:noinline
func (box) m(s []int) {}

//go:noinline
func use(s []int) {}

//go:noinline
func mutate(s []int) { s[0] = 1 }

//go:noinline
func leak(s []int) { global = s }

//go:noinline
func id(s []int) []int { return s }

//go:noinline
func appendToParameter(s []int) int { s = append(s, 1); return cap(s) }

//go:noinline
func named(n int) (s []int) {
	for i := 0; i < n; i++ {
		s = append(s, i)
	}
	return
}

//go:noinline
func named2(n int) (s []int) {
	for i := 0; i < n; i++ {
		s = append(s, i)
	}
	return s
}

//go:noinline
func param(s []int, n int) []int {
	for i := 0; i < n; i++ {
		s = append(s, i)
	}
	return s
}

//go:noinline
func multi(n int) ([]int, error) {
	var s []int
	for i := 0; i < n; i++ {
		s = append(s, i)
	}
	return s, nil
}
func inlinable(n int) []int {
	var s []int
	for i := 0; i < n; i++ {
		s = append(s, i)
	}
	return s
}

func count(name string, build func(n int) []int) {
	fmt.Print(name)
	for _, n := range []int{1, 3, 5} {
		fmt.Print(" ", testing.AllocsPerRun(2, func() { result = build(n) }), "/", cap(result))
	}
	fmt.Println(" ", result)
}

func main() {
	count("base", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("emptylit", func(n int) []int {
		s := []int{}
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("lit1", func(n int) []int {
		s := []int{7}
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("make0", func(n int) []int {
		s := make([]int, 0)
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("nilconv", func(n int) []int {
		s := []int(nil)
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("varnil", func(n int) []int {
		var s []int = nil
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("assignnil", func(n int) []int {
		var s []int
		s = nil
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("one", func(n int) []int { var s []int; s = append(s, n); return s })
	count("two", func(n int) []int { var s []int; s = append(s, n); s = append(s, n); return s })
	count("three", func(n int) []int { var s []int; s = append(s, n); s = append(s, n); s = append(s, n); return s })
	count("condfirst", func(n int) []int {
		var s []int
		if n > 100 {
			s = append(s, n)
		}
		s = append(s, n)
		s = append(s, n)
		return s
	})
	count("len", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		number = len(s)
		return s
	})
	count("cap", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		number = cap(s)
		return s
	})
	count("index", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		s[0] = s[0] + 1
		return s
	})
	count("addrindex", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		p := &s[0]
		*p = 1
		return s
	})
	count("range", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		for _, x := range s {
			number += x
		}
		return s
	})
	count("reslice", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		s = s[:len(s)]
		return s
	})
	count("reslice1", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		s = s[1:]
		return s
	})
	count("reslice3", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		s = s[:1:1]
		return s
	})
	count("retslice", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s[:]
	})
	count("pass", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		use(s)
		return s
	})
	count("passleak", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		leak(s)
		return s
	})
	count("passres", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		number = len(id(s))
		return s
	})
	count("passmut", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		mutate(s)
		return s
	})
	count("method", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		box{}.m(s)
		return s
	})
	count("nilcmp", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		if s == nil {
			number++
		}
		return s
	})
	count("copy", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		copy(s, global)
		return s
	})
	count("global", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		global = s
		return global
	})
	count("globalloop", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
			global = s
		}
		return global
	})
	count("declinloop", func(n int) []int {
		for range 2 {
			var s []int
			for i := 0; i < n; i++ {
				s = append(s, i)
			}
			global = s
		}
		return global
	})
	count("field", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		holder.s = s
		return holder.s
	})
	count("local", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		t := s
		return t
	})
	count("localnoesc", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		t := s
		number = cap(t)
		return make([]int, 0, number)[:0:number]
	})
	count("structlit", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		*holder = box{s}
		return holder.s
	})
	count("retappend", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return append(s, 1)
	})
	count("spread", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, other...)
		}
		return s
	})
	count("spreadthen", func(n int) []int {
		var s []int
		s = append(s, other[:0]...)
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("closure", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		func() { number = len(s) }()
		return s
	})
	count("otherclosure", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		func() { number++ }()
		return s
	})
	count("defer", func(n int) []int {
		defer use(nil)
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return s
	})
	count("retnil", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		if n > 100 {
			return nil
		}
		return s
	})
	count("goto", func(n int) []int {
		var s []int
		i := 0
	L:
		s = append(s, i)
		i++
		if i < n {
			goto L
		}
		return s
	})
	count("after", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		global = s
		s = append(s, 1)
		return global
	})
	count("pair", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		global, number = s, 1
		return global
	})
	count("pairdef", func(n int) []int {
		s, k := []int{}, 1
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		number = k
		return s
	})
	count("rangeloop", func(n int) []int {
		var s []int
		for i := range n {
			s = append(s, i)
		}
		return s
	})
	count("retinloop", func(n int) []int {
		var s []int
		for i := 0; ; i++ {
			if i == n {
				return s
			}
			s = append(s, i)
		}
	})
	count("conv", func(n int) []int {
		var s []int
		for i := 0; i < n; i++ {
			s = append(s, i)
		}
		return ints(s)
	})
	count("inplace", func(n int) []int {
		var s []int
		p := &s
		s = append(s, 1)
		number = cap(*p)
		return make([]int, 0, number)
	})
	count("inplacecap", func(n int) []int {
		var s []int
		f := func() { number = cap(s) }
		s = append(s, 1)
		f()
		return make([]int, 0, number)
	})
	count("inclosure", func(n int) []int { var s []int; f := func() { s = append(s, 1) }; f(); return make([]int, 0, cap(s)) })
	count("bigstruct", func(n int) []int {
		var s struct {
			a       []int
			b, c, d int
		}
		s.a = append(s.a, 1)
		return make([]int, 0, cap(s.a))
	})
	count("midstruct", func(n int) []int {
		var s struct {
			a []int
			b int
		}
		s.a = append(s.a, 1)
		return make([]int, 0, cap(s.a))
	})
	count("arr", func(n int) []int { var s [2][]int; s[0] = append(s[0], 1); return make([]int, 0, cap(s[0])) })
	count("twofields", func(n int) []int {
		var s struct{ a []int }
		s.a = append(s.a, 1)
		s.a = nil
		s.a = append(s.a, 1)
		return make([]int, 0, cap(s.a))
	})
	count("paramnil", func(n int) []int { return make([]int, 0, appendToParameter(nil)) })
	count("named", func(n int) []int { return named(n) })
	count("named2", func(n int) []int { return named2(n) })
	count("param", func(n int) []int { return param(nil, n) })
	count("multi", func(n int) []int { s, _ := multi(n); return s })
	count("inl", func(n int) []int { return inlinable(n) })
	count("converted", func(n int) []int {
		var s []int
		for i := range n {
			s = append(s, i)
		}
		var held ints = s
		return held
	})
}
