package sha512

//go:noescape
func blockAVX2(d *Digest, p []byte)
