package net

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

const (
	IPv4len = 4
	IPv6len = 16
)

// An IP has 4 or 16 bytes. An IPv4 address may have either length.
type IP []byte

type IPMask []byte

type IPNet struct {
	IP   IP
	Mask IPMask
}

var (
	IPv4bcast     = IPv4(255, 255, 255, 255)
	IPv4allsys    = IPv4(224, 0, 0, 1)
	IPv4allrouter = IPv4(224, 0, 0, 2)
	IPv4zero      = IPv4(0, 0, 0, 0)

	IPv6zero                   = make(IP, IPv6len)
	IPv6unspecified            = make(IP, IPv6len)
	IPv6loopback               = IP{15: 1}
	IPv6interfacelocalallnodes = IP{0: 0xff, 1: 1, 15: 1}
	IPv6linklocalallnodes      = IP{0: 0xff, 1: 2, 15: 1}
	IPv6linklocalallrouters    = IP{0: 0xff, 1: 2, 15: 2}
)

// mapped starts the 16-byte form of an IPv4 address.
const mapped = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff"

// IPv4 returns the 16-byte form of a.b.c.d.
func IPv4(a, b, c, d byte) IP { return IP{10: 0xff, 0xff, a, b, c, d} }

func IPv4Mask(a, b, c, d byte) IPMask { return IPMask{a, b, c, d} }

// CIDRMask returns a mask of 32 or 128 bits that starts with so many ones, or nil if there is none.
func CIDRMask(ones, bits int) IPMask {
	if bits != 32 && bits != 128 || ones < 0 || ones > bits {
		return nil
	}
	mask := make(IPMask, bits/8)
	for i := range ones {
		mask[i/8] |= 0x80 >> (i % 8)
	}
	return mask
}

// To4 returns the 4-byte form of ip, or nil if it is not an IPv4 address.
func (ip IP) To4() IP {
	if len(ip) == IPv4len || len(ip) == IPv6len && string(ip[:12]) == mapped {
		return ip[len(ip)-IPv4len:]
	}
	return nil
}

// To16 returns the 16-byte form of ip, or nil if it has a wrong length.
func (ip IP) To16() IP {
	switch len(ip) {
	case IPv4len:
		return IPv4(ip[0], ip[1], ip[2], ip[3])
	case IPv6len:
		return ip
	}
	return nil
}

// shortest is the 4-byte form if there is one.
func (ip IP) shortest() IP {
	if four := ip.To4(); four != nil {
		return four
	}
	return ip
}

func (ip IP) Equal(x IP) bool { return string(ip.shortest()) == string(x.shortest()) }

// within says whether ip is in any of the blocks, which are in CIDR notation.
func (ip IP) within(blocks ...string) bool {
	return slices.ContainsFunc(blocks, func(block string) bool {
		_, network, _ := ParseCIDR(block)
		return network.Contains(ip)
	})
}

func (ip IP) IsUnspecified() bool      { return ip.Equal(IPv4zero) || ip.Equal(IPv6unspecified) }
func (ip IP) IsLoopback() bool         { return ip.within("127.0.0.0/8", "::1/128") }
func (ip IP) IsMulticast() bool        { return ip.within("224.0.0.0/4", "ff00::/8") }
func (ip IP) IsLinkLocalUnicast() bool { return ip.within("169.254.0.0/16", "fe80::/10") }

func (ip IP) IsPrivate() bool {
	return ip.within("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
}

func (ip IP) hasMulticastScope(scope byte) bool {
	return len(ip) == IPv6len && ip[0] == 0xff && ip[1]&0xf == scope
}

func (ip IP) IsInterfaceLocalMulticast() bool { return ip.hasMulticastScope(1) }
func (ip IP) IsLinkLocalMulticast() bool      { return ip.hasMulticastScope(2) || ip.within("224.0.0.0/24") }

func (ip IP) IsGlobalUnicast() bool {
	special := ip.Equal(IPv4bcast) || ip.IsUnspecified() || ip.IsLoopback() || ip.IsMulticast() || ip.IsLinkLocalUnicast()
	return ip.To16() != nil && !special
}

// DefaultMask returns the mask of an IPv4 address's class, or nil for any other address.
func (ip IP) DefaultMask() IPMask {
	if ip = ip.To4(); ip == nil {
		return nil
	}
	return CIDRMask(8*min(bits.LeadingZeros8(^ip[0])+1, 3), 32)
}

// Mask returns ip with only the bits of mask, or nil if their lengths don't go together.
func (ip IP) Mask(mask IPMask) IP {
	if len(ip) == IPv4len && len(mask) == IPv6len && strings.Count(string(mask[:12]), "\xff") == 12 {
		mask = mask[12:]
	} else if len(mask) == IPv4len {
		ip = ip.shortest()
	}
	if len(ip) != len(mask) {
		return nil
	}
	masked := make(IP, len(ip))
	for i := range masked {
		masked[i] = ip[i] & mask[i]
	}
	return masked
}

// Size returns the leading ones and the length in bits, or zeros if there is a one after a zero.
func (m IPMask) Size() (ones, length int) {
	for i, b := range m {
		leading := bits.LeadingZeros8(^b)
		if bits.OnesCount8(b) != leading || b != 0 && ones != 8*i {
			return 0, 0
		}
		ones += leading
	}
	return ones, 8 * len(m)
}

func (m IPMask) String() string {
	if len(m) == 0 {
		return "<nil>"
	}
	return hexadecimal(m, "")
}

// parts returns the address and the mask at one length, or nils if they have none in common.
func (n *IPNet) parts() (IP, IPMask) {
	ip := n.IP.shortest()
	if ip.To16() == nil || len(n.Mask) != len(ip) && len(n.Mask) != IPv6len {
		return nil, nil
	}
	return ip, n.Mask[len(n.Mask)-len(ip):]
}

func (n *IPNet) Network() string { return "ip+net" }

func (n *IPNet) Contains(ip IP) bool {
	base, mask := n.parts()
	ip = ip.shortest()
	return len(ip) == len(base) && string(ip.Mask(mask)) == string(base.Mask(mask))
}

// String returns CIDR notation, with the mask in hexadecimal if it is not ones and then zeros.
func (n *IPNet) String() string {
	if n == nil {
		return "<nil>"
	}
	ip, mask := n.parts()
	if ip == nil {
		return "<nil>"
	}
	if ones, length := mask.Size(); length > 0 {
		return ip.String() + "/" + strconv.Itoa(ones)
	}
	return ip.String() + "/" + mask.String()
}
