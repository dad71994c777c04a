package main

import (
	"bytes"
	"encoding/binary"
	"log/slog"
	"net/url"
	"regexp"
	"time"
)

type header struct{ Kind, Size uint16 }

var (
	out     bytes.Buffer
	logger  = slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{ReplaceAttr: untimed}))
	users   = []string{"ann", "bob"}
	address = url.URL{RawQuery: "ann=1&bob=2"}
	words   = []uint32{1, 2, 3, 4}
)

func untimed(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return attr
}

func caseLogAttrs(i int) int {
	out.Reset()
	logger.Info("sent", "to", users[i%2], "bytes", i+1000, "in", time.Duration(i+999)) // edit: typed attributes
	return hash(out.String())
}

func caseEnabled(i int) int {
	out.Reset()
	logger.Debug("sent", "header", header{uint16(i), 300}) // edit: whether the level is on
	return out.Len()
}

func caseBinaryNumber(i int) int {
	out.Reset()
	binary.Write(&out, binary.BigEndian, int32(-i)) // edit: Append the bytes
	return hash(out.String())
}

func caseBinarySlice(i int) int {
	out.Reset()
	binary.Write(&out, binary.LittleEndian, words) // edit: Append the bytes
	return hash(out.String())
}

func caseQuery(i int) (sum int) {
	for _, user := range users {
		sum += hash(address.Query().Get(user)) // edit: before the loop
	}
	return sum
}

func casePattern(i int) int {
	return hash(regexp.MustCompile(`b+`).FindString(users[i%2])) // edit: package variable
}

func caseTime(i int) int {
	out.Reset()
	out.WriteString(time.Unix(int64(i), 0).UTC().Format(time.RFC3339)) // edit: one by one
	return hash(out.String())
}
