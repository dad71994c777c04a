// Packages from the Go installation that stand on reflect and on the built-in internal packages.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"text/template"
)

type Order struct {
	ID    int               `json:"id"`
	Items []string          `json:"items,omitempty"`
	Notes map[string]string `json:"notes"`
}

func main() {
	var order, copied Order
	fmt.Println(json.Unmarshal([]byte(`{"id": 7, "items": ["tea"], "notes": {"b": "2", "a": "1"}}`), &order))
	template.Must(template.New("").Parse("{{.ID}}{{range $k, $v := .Notes}} {{$k}}={{$v}}{{end}}\n")).Execute(os.Stdout, order)

	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	fmt.Println(gob.NewEncoder(writer).Encode(order), writer.Close())
	reader, _ := gzip.NewReader(&packed)
	plain, _ := io.ReadAll(reader)
	fmt.Println(gob.NewDecoder(bytes.NewReader(plain)).Decode(&copied), copied)

	address, _ := url.Parse("https://[fe80::1%25eth0]:80/a%20b?q=1")
	fmt.Println(address.Path, netip.MustParseAddr(address.Hostname()) == netip.MustParseAddr("fe80::1%eth0"))
	fmt.Println(regexp.MustCompile(`(\w+)@(\w+)`).ReplaceAllString("ada@home", "$2:$1"))
	fmt.Println(filepath.Ext(filepath.Join("a", "..", "b.go")), crc32.ChecksumIEEE([]byte("goesc")))
}
