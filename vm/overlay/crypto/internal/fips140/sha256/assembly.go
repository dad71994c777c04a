package sha256

//go:noescape
func blockAVX2(d *Digest, p []byte)

//go:noescape
func blockSHANI(d *Digest, p []byte)
