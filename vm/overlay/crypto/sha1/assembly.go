package sha1

//go:noescape
func blockSHANI(d *digest, p []byte)
