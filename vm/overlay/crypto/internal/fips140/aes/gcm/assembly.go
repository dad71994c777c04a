package gcm

//go:noescape
func gcmAesInit(table *[256]byte, schedule []uint32)

//go:noescape
func gcmAesData(table *[256]byte, data []byte, tag *[16]byte)

//go:noescape
func gcmAesEnc(table *[256]byte, dst, src []byte, counter, tag *[16]byte, schedule []uint32)

//go:noescape
func gcmAesDec(table *[256]byte, dst, src []byte, counter, tag *[16]byte, schedule []uint32)

//go:noescape
func gcmAesFinish(table *[256]byte, mask, tag *[16]byte, textBytes, dataBytes uint64)
