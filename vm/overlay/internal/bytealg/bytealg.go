package bytealg

func Compare(a, b []byte) int
func Count(b []byte, c byte) int
func CountString(s string, c byte) int
func Index(a, b []byte) int
func IndexString(a, b string) int
func IndexByte(b []byte, c byte) int
func IndexByteString(s string, c byte) int

func abigen_runtime_cmpstring(a, b string) int

// Go's has the capacity of the size class, as an append to nothing does.
func MakeNoZero(n int) []byte {
	if uint(n) > 1<<48 {
		return make([]byte, n)
	}
	return append([]byte{}, make([]byte, n)...)
}
