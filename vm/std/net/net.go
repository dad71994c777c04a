// Package net has the addresses, errors, interfaces and in-memory pipe of Go's package net, which much code uses without
// any network. It has nothing that dials, listens or looks up a name.
package net

import (
	"strconv"
	"strings"
	"time"
)

type Addr interface {
	Network() string
	String() string
}

type Conn interface {
	Read(b []byte) (n int, err error)
	Write(b []byte) (n int, err error)
	Close() error
	LocalAddr() Addr
	RemoteAddr() Addr
	SetDeadline(t time.Time) error
	SetReadDeadline(t time.Time) error
	SetWriteDeadline(t time.Time) error
}

type Listener interface {
	Accept() (Conn, error)
	Close() error
	Addr() Addr
}

type TCPAddr struct {
	IP   IP
	Port int
	Zone string
}

type UDPAddr TCPAddr

func (a *TCPAddr) Network() string { return "tcp" }
func (a *UDPAddr) Network() string { return "udp" }
func (a *UDPAddr) String() string  { return (*TCPAddr)(a).String() }

func (a *TCPAddr) String() string {
	if a == nil {
		return "<nil>"
	}
	host := ""
	if len(a.IP) > 0 {
		host = a.IP.String()
	}
	if a.Zone != "" {
		host += "%" + a.Zone
	}
	return JoinHostPort(host, strconv.Itoa(a.Port))
}

// JoinHostPort returns host:port, with brackets around a host that holds a colon.
func JoinHostPort(host, port string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]:" + port
	}
	return host + ":" + port
}

// SplitHostPort takes apart host:port or [host]:port.
func SplitHostPort(hostport string) (host, port string, err error) {
	const noPort, extraColon = "missing port in address", "too many colons in address"
	var problem string
	if !strings.Contains(hostport, ":") {
		problem = noPort
	} else if inner, bracketed := strings.CutPrefix(hostport, "["); bracketed {
		var closed, colon bool
		host, port, closed = strings.Cut(inner, "]")
		if port, colon = strings.CutPrefix(port, ":"); !closed {
			problem = "missing ']' in address"
		} else if !colon {
			problem = noPort
		}
	} else {
		host, port, _ = strings.Cut(hostport, ":")
	}
	switch {
	case problem != "":
	case strings.Contains(port, ":"):
		problem = extraColon
	case strings.Contains(hostport[1:], "["):
		problem = "unexpected '[' in address"
	case strings.Contains(host, "]") || strings.Contains(port, "]"):
		problem = "unexpected ']' in address"
	default:
		return host, port, nil
	}
	return "", "", &AddrError{problem, hostport}
}

// A HardwareAddr is a MAC address.
type HardwareAddr []byte

func (a HardwareAddr) String() string { return hexadecimal(a, ":") }

// ParseMAC reads 6, 8 or 20 bytes, written as 00:00:5e:00:53:01, 00-00-5e-00-53-01, 0000.5e00.5301 or 00005e005301.
func ParseMAC(s string) (hw HardwareAddr, err error) {
	groups, width := []string{s}, len(s)
	if at := strings.IndexAny(s, ":-."); at >= 0 {
		if groups, width = strings.Split(s, s[at:at+1]), 2; s[at] == '.' {
			width = 4
		}
	}
	invalid := &AddrError{"invalid MAC address", s}
	for _, group := range groups {
		if len(group) != width || width%2 != 0 {
			return nil, invalid
		}
		for ; group != ""; group = group[2:] {
			b, err := strconv.ParseUint(group[:2], 16, 8)
			if err != nil {
				return nil, invalid
			}
			hw = append(hw, byte(b))
		}
	}
	if len(hw) != 6 && len(hw) != 8 && len(hw) != 20 {
		return nil, invalid
	}
	return hw, nil
}

func hexadecimal(bytes []byte, separator string) string {
	pairs := make([]string, len(bytes))
	for i, b := range bytes {
		pairs[i] = strconv.FormatUint(0x100|uint64(b), 16)[1:]
	}
	return strings.Join(pairs, separator)
}
