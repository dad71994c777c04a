package cpu

// These are the features that Go's library asks for before it calls assembly that natives stand in for. They are the
// same on every host, since the natives ask the real processor. With them, crypto/tls prefers the ciphers that Go does.
func init() {
	X86.HasAES, X86.HasPCLMULQDQ, X86.HasSHA = true, true, true
	X86.HasSSSE3, X86.HasSSE41, X86.HasSSE42 = true, true, true
	X86.HasAVX, X86.HasAVX2, X86.HasBMI2 = true, true, true
}
