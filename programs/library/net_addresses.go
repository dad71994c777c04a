// Parses and prints addresses that are built from seeded pieces, valid and not.
package main

import (
	"fmt"
	"math/rand"
	"net"
)

var digest uint64

func record(values ...any) {
	for _, b := range []byte(fmt.Sprintln(values...)) {
		digest = digest*1099511628211 + uint64(b)
	}
}

func describe(ip net.IP, mask net.IPMask) []any {
	network := &net.IPNet{IP: ip, Mask: mask}
	ones, bits := mask.Size()
	text, err := ip.MarshalText()
	return []any{
		ip, len(ip), ip.To4(), ip.Mask(mask), ip.DefaultMask(), mask, ones, bits, network, string(text), err,
		network.Contains(net.IPv4(10, 0, 0, 1)), network.Contains(ip), &net.UDPAddr{IP: ip, Port: 53},
		ip.IsUnspecified(), ip.IsLoopback(), ip.IsPrivate(), ip.IsMulticast(), ip.IsGlobalUnicast(),
		ip.IsLinkLocalUnicast(), ip.IsLinkLocalMulticast(), ip.IsInterfaceLocalMulticast(),
	}
}

func main() {
	masks := []net.IPMask{nil, net.CIDRMask(12, 32), net.CIDRMask(104, 128), net.CIDRMask(10, 128), net.IPv4Mask(255, 0, 255, 0)}
	for i, text := range []string{
		"10.1.2.3", "172.31.0.1", "224.0.0.9", "255.255.255.255", "169.254.1.1", "0.0.0.0", "::", "::1", "1:0:0:2:0:0:0:3",
		"1:0:2:3:4:5:6:7", "ff12::1", "ff01::", "fe80::1", "fd00::", "::ffff:127.0.0.1", "1.2.3.04", "fe80::1%eth0",
	} {
		fmt.Println(describe(net.ParseIP(text), masks[i%len(masks)])...)
		for _, mask := range masks {
			record(describe(net.ParseIP(text), mask)...)
			record(describe(net.ParseIP(text).To4(), mask)...)
		}
	}
	fmt.Println(describe(net.IP{1, 2, 3}, masks[1])...)
	fmt.Println(digest)

	random := rand.New(rand.NewSource(1))
	for _, pieces := range [][]string{
		{"::", ":", "1", "0:", "ffff:", "1:2:3:", "10.0.0.1", "00", "/8", "/128", "/", "g"},
		{"[", "]", ":", "a", "]:", "80"},
		{"00:5e:", "00-5e-", "0a", "005e.", "53ff", "00:5e:01", ":"},
	} {
		for range 2000 {
			text := ""
			for range random.Intn(6) {
				text += pieces[random.Intn(len(pieces))]
			}
			record(net.ParseIP(text))
			record(net.ParseCIDR(text))
			record(net.SplitHostPort(text))
			record(net.ParseMAC(text))
		}
		fmt.Println(digest)
	}
}
