package crc32

//go:noescape
func castagnoliSSE42(crc uint32, p []byte) uint32

//go:noescape
func archUpdateCastagnoli(crc uint32, p []byte) uint32

//go:noescape
func archUpdateIEEE(crc uint32, p []byte) uint32
