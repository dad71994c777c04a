package sig

// These mark a Go binary with the cryptography that it links. goesc makes no binary to mark.

func BoringCrypto()   {}
func FIPSOnly()       {}
func StandardCrypto() {}
