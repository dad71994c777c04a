// Package cpu describes a processor with no optional feature, so that callers never choose their assembly.
package cpu

type features struct {
	HasADX, HasAES, HasAESCBC, HasAESCTR, HasAESGCM, HasAVX, HasAVX2, HasAVX512VPCLMULQDQ, HasBMI2, HasECDSA bool
	HasGHASH, HasLASX, HasLSX, HasPCLMULQDQ, HasPMULL, HasSHA, HasSHA2, HasSHA256, HasSHA3, HasSHA512        bool
	HasDIT, HasSSE41, HasSSE42, HasSSSE3                                                                     bool
}

// Name is empty, as it is in Go for a processor that it can't identify.
func Name() string { return "" }

var X86, ARM64, Loong64, S390X features
