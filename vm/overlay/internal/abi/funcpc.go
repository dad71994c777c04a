package abi

import (
	"internal/rt"
	"unsafe"
)

func FuncPCABIInternal(f any) uintptr { return rt.FuncPC((*EmptyInterface)(unsafe.Pointer(&f)).Data) }
func FuncPCABI0(f any) uintptr        { return FuncPCABIInternal(f) }
