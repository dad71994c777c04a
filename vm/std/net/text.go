package net

import (
	"strconv"
	"strings"
)

// String returns dotted decimal for an IPv4 address, and the form of RFC 5952 for an IPv6 address.
func (ip IP) String() string {
	var fields []string
	switch ip = ip.shortest(); len(ip) {
	case 0:
		return "<nil>"
	case IPv4len:
		for _, b := range ip {
			fields = append(fields, strconv.Itoa(int(b)))
		}
		return strings.Join(fields, ".")
	case IPv6len:
	default:
		return "?" + hexadecimal(ip, "")
	}
	var zeros, longest, end int
	for i := range 8 {
		field := uint64(ip[2*i])<<8 | uint64(ip[2*i+1])
		fields = append(fields, strconv.FormatUint(field, 16))
		if zeros++; field != 0 {
			zeros = 0
		} else if zeros > longest {
			longest, end = zeros, i+1
		}
	}
	if longest < 2 {
		return strings.Join(fields, ":")
	}
	return strings.Join(fields[:end-longest], ":") + "::" + strings.Join(fields[end:], ":")
}

func (ip IP) AppendText(b []byte) ([]byte, error) {
	switch len(ip) {
	case 0:
		return b, nil
	case IPv4len, IPv6len:
		return append(b, ip.String()...), nil
	}
	return b, &AddrError{"invalid IP address", hexadecimal(ip, "")}
}

func (ip IP) MarshalText() ([]byte, error) {
	text, err := ip.AppendText([]byte{})
	if err != nil {
		return nil, err
	}
	return text, nil
}

func (ip *IP) UnmarshalText(text []byte) error {
	parsed := ParseIP(string(text))
	if parsed == nil && len(text) > 0 {
		return &ParseError{"IP address", string(text)}
	}
	*ip = parsed
	return nil
}

// ParseIP returns the 16-byte form of an IPv4 or IPv6 address, or nil if s is neither.
func ParseIP(s string) IP {
	if !strings.Contains(s, ":") {
		return parseDotted(s).To16()
	}
	before, after, elided := strings.Cut(s, "::")
	front, frontOK := parseFields(before, !elided)
	back, backOK := parseFields(after, true)
	gap := IPv6len - len(front) - len(back)
	if !frontOK || !backOK || gap < 0 || elided != (gap > 0) {
		return nil
	}
	ip := make(IP, IPv6len)
	copy(ip, front)
	copy(ip[IPv6len-len(back):], back)
	return ip
}

// parseDotted refuses leading zeros, which some programs read as octal.
func parseDotted(s string) (ip IP) {
	for _, field := range strings.Split(s, ".") {
		b, err := strconv.ParseUint(field, 10, 8)
		if err != nil || len(field) > 1 && field[0] == '0' {
			return nil
		}
		ip = append(ip, byte(b))
	}
	if len(ip) != IPv4len {
		return nil
	}
	return ip
}

// parseFields reads hexadecimal fields between colons. The last of an address may be dotted decimal.
func parseFields(s string, endsAddress bool) (bytes []byte, ok bool) {
	if s == "" {
		return nil, true
	}
	fields := strings.Split(s, ":")
	for i, field := range fields {
		if n, err := strconv.ParseUint(field, 16, 16); err == nil && len(field) <= 4 {
			bytes = append(bytes, byte(n>>8), byte(n))
		} else if dotted := parseDotted(field); dotted != nil && endsAddress && i == len(fields)-1 {
			bytes = append(bytes, dotted...)
		} else {
			return nil, false
		}
	}
	return bytes, true
}

// ParseCIDR reads text like 192.0.2.1/24, and returns the address and its network.
func ParseCIDR(s string) (IP, *IPNet, error) {
	address, prefix, _ := strings.Cut(s, "/")
	length := 8 * IPv4len
	if strings.Contains(address, ":") {
		length = 8 * IPv6len
	}
	ones, err := strconv.ParseUint(prefix, 10, 8)
	ip, mask := ParseIP(address), CIDRMask(int(ones), length)
	if err != nil || ip == nil || mask == nil {
		return nil, nil, &ParseError{"CIDR address", s}
	}
	return ip, &IPNet{ip.Mask(mask), mask}, nil
}
