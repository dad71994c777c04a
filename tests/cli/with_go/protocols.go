// DNS, TLS and HTTP, between servers and clients in this process.
package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
)

// answer gives every question for an A record the address 192.0.2.7.
func answer(server net.PacketConn) {
	for {
		message := make([]byte, 512)
		_, client, err := server.ReadFrom(message)
		if err != nil {
			return
		}
		end := 12
		for message[end] != 0 {
			end += int(message[end]) + 1
		}
		message = append(message[:end+5], 0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 192, 0, 2, 7)
		copy(message[2:], []byte{0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0})
		server.WriteTo(message, client)
	}
}

func main() {
	names, _ := net.ListenPacket("udp", "127.0.0.1:0")
	go answer(names)
	resolver := net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", names.LocalAddr().String())
	}}
	fmt.Println(resolver.LookupIP(context.Background(), "ip4", "host.example."))

	for _, kind := range []string{"plain", "tls", "http2"} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, r.Proto, " ", r.TLS != nil, " ", r.FormValue("q"))
		}))
		if server.EnableHTTP2 = kind == "http2"; kind == "plain" {
			server.Start()
		} else {
			server.StartTLS()
		}
		response, err := server.Client().Get(server.URL + "?q=" + kind)
		if err != nil {
			panic(err)
		}
		body, _ := io.ReadAll(response.Body)
		fmt.Println(response.Status, string(body))
		server.Close()
	}
}
