// lang: 17
package p

func generic[T int]() {} // error: type parameter requires go1.18 or later (-lang was set to go1.17; check go.mod)

func newer(list []int) {
	clear(list)      // error: clear requires go1.21 or later (-lang was set to go1.17; check go.mod)
	_ = [1]int(list) // error: conversion of slice to array requires go1.20 or later (-lang was set to go1.17; check go.mod)
	_ = (*[1]int)(list)
	_ = new(1)    // error: new(1) requires go1.26 or later (-lang was set to go1.17; check go.mod)
	for range 3 { // error: cannot range over 3 (untyped int constant): requires go1.22 or later (-lang was set to go1.17; check go.mod)
	}
}
