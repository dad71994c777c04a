package slices

import "unsafe"

func Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return nil
	}
	return append(S{}, s...)
}

func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	spare := cap(s) - len(s)
	if n <= spare {
		return s
	}
	return append(s[:cap(s)], make(S, n-spare)...)[:len(s)]
}

func Concat[S ~[]E, E any](slices ...S) S {
	total := 0
	for _, s := range slices {
		if total += len(s); total < 0 {
			panic("len out of range")
		}
	}
	joined := append(S(nil), make(S, total)...)
	at := 0
	for _, s := range slices {
		at += copy(joined[at:], s)
	}
	return joined
}

func Repeat[S ~[]E, E any](x S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	if count > 0 && len(x) > (1<<63-1)/count {
		panic("the result of (len(x) * count) overflows")
	}
	repeated := make(S, len(x)*count)
	for filled := copy(repeated, x); filled < len(repeated); {
		filled += copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}

func Reverse[S ~[]E, E any](s S) {
	last := len(s) - 1
	for i := range len(s) / 2 {
		s[i], s[last-i] = s[last-i], s[i]
	}
}

// shorten zeroes what it drops, so that the array keeps nothing else alive.
func shorten[S ~[]E, E any](s S, length int) S {
	clear(s[length:])
	return s[:length]
}

func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	_ = s[i:]
	return Replace(s, i, i, v...)
}

func Delete[S ~[]E, E any](s S, i, j int) S {
	_ = s[i:j:len(s)]
	return shorten(s, i+copy(s[i:], s[j:]))
}

func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	removed, tail := s[i:j], s[j:]
	length := len(s) - len(removed) + len(v)
	switch {
	case length <= len(s):
		copy(removed, v)
		copy(s[i+len(v):], tail)
		return shorten(s, length)
	case length > cap(s):
		grown := append(s[:i], make(S, length-i)...)
		copy(grown[i+copy(grown[i:], v):], tail)
		return grown
	}
	grown := s[:length]
	if len(tail) > 0 && overlap(v, grown[i+len(v):]) {
		// Moving the tail would overwrite some of v. So v goes around the tail first, and then they change places.
		replaceByRotation(grown[i:], len(removed), len(tail), v)
		return grown
	}
	copy(grown[i+len(v):], tail)
	copy(grown[i:], v)
	return grown
}

// replaceByRotation turns s, which is a gap, a tail and a second gap, into v and the tail. Any part of s may be v.
func replaceByRotation[E any](s []E, gap, tail int, v []E) {
	first, second := s[:gap], s[gap+tail:]
	if overlap(second, v[:gap]) {
		copy(first, v)
		copy(second, v[gap:])
	} else {
		copy(second, v[gap:])
		copy(first, v)
	}
	Reverse(s[gap : gap+tail])
	Reverse(second)
	Reverse(s[gap:])
}

func overlap[E any](a, b []E) bool {
	startA, startB := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	size := unsafe.Sizeof(a[0])
	return max(startA, startB) < min(startA+size*uintptr(len(a)), startB+size*uintptr(len(b)))
}

func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for _, elem := range s {
		if !del(elem) {
			s[kept] = elem
			kept++
		}
	}
	return shorten(s, kept)
}

func Compact[S ~[]E, E comparable](s S) S {
	kept := min(len(s), 1)
	for i := 1; i < len(s); i++ {
		if s[i] != s[i-1] {
			s[kept] = s[i]
			kept++
		}
	}
	return shorten(s, kept)
}

func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	kept := min(len(s), 1)
	for i := 1; i < len(s); i++ {
		if !eq(s[i], s[i-1]) {
			s[kept] = s[i]
			kept++
		}
	}
	return shorten(s, kept)
}
