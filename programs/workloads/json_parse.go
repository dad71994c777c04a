// Parses JSON text by recursive descent, into interfaces, slices and maps.
package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

type parser struct {
	text string
	at   int
}

var errSyntax = errors.New("syntax error")

func (p *parser) skip() {
	for p.at < len(p.text) && (p.text[p.at] == ' ' || p.text[p.at] == '\n') {
		p.at++
	}
}

func (p *parser) accept(c byte) bool {
	p.skip()
	if p.at < len(p.text) && p.text[p.at] == c {
		p.at++
		return true
	}
	return false
}

func (p *parser) quoted() (string, error) {
	if !p.accept('"') {
		return "", errSyntax
	}
	for start := p.at; p.at < len(p.text); p.at++ {
		if p.text[p.at] == '"' {
			p.at++
			return p.text[start : p.at-1], nil
		}
	}
	return "", errSyntax
}

func (p *parser) value() (any, error) {
	switch {
	case p.accept('{'):
		object := map[string]any{}
		for !p.accept('}') {
			key, err := p.quoted()
			if err != nil || !p.accept(':') {
				return nil, errSyntax
			}
			if object[key], err = p.value(); err != nil {
				return nil, err
			}
			p.accept(',')
		}
		return object, nil
	case p.accept('['):
		var list []any
		for !p.accept(']') {
			item, err := p.value()
			if err != nil {
				return nil, err
			}
			list = append(list, item)
			p.accept(',')
		}
		return list, nil
	case p.text[p.at] == '"':
		return p.quoted()
	case strings.HasPrefix(p.text[p.at:], "true"):
		p.at += 4
		return true, nil
	}
	start := p.at
	for c := p.text[p.at]; c >= '0' && c <= '9' || c == '.' || c == '-'; c = p.text[p.at] {
		p.at++
	}
	return strconv.ParseFloat(p.text[start:p.at], 64)
}

func weigh(value any) (total float64) {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			total += float64(len(key)) + weigh(item)
		}
	case []any:
		for _, item := range v {
			total += weigh(item)
		}
	case string:
		total = float64(len(v))
	case float64:
		total = v
	}
	return total
}

func main() {
	var text strings.Builder
	text.WriteString("[")
	for i := range 500 {
		fmt.Fprintf(&text, `{"id": %d, "name": "user number %d", "active": true, "scores": [%d.5, -%d, 12], "home": {"x": 1.25, "y": %d}},`+"\n", i, i, i%97, i%13, i*7)
	}
	text.WriteString("]")
	total := 0.0
	for range 150 {
		value, err := (&parser{text: text.String()}).value()
		if err != nil {
			panic(err)
		}
		total += weigh(value)
	}
	fmt.Println(total)
}
