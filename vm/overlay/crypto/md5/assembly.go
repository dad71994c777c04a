package md5

//go:noescape
func block(d *digest, p []byte)
