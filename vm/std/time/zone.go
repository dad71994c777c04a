package time

import (
	"errors"
	"internal/environ"
	"strings"
)

// A Location follows a set of rules, or else has one offset.
type Location struct {
	name   string
	offset int
	rules  rules
}

// rules names a parsed zone file, which the natives keep. Equal files have one number, and zero is none.
type rules int

// parseRules and readRules return zero if the data is not a zone file.
//
//go:noescape
func parseRules(data []byte) rules

//go:noescape
func readRules(path string) rules

// bundledRules looks in the database that goesc carries.
//
//go:noescape
func bundledRules(name string) rules

// The abbreviation is not on the heap.
func lookupRules(r rules, unix int64) (abbreviation string, offset int, isDST bool)

// ruleBounds returns minInt64 and maxInt64 where there is no transition.
func ruleBounds(r rules, unix int64) (start, end int64)

// offsetNamed finds an abbreviation that the rules have ever used.
//
//go:noescape
func offsetNamed(r rules, abbreviation string) (offset int, found bool)

var utcLoc = Location{name: "UTC"}
var localLoc Location // without a name until it is first used

var UTC *Location = &utcLoc
var Local *Location = &localLoc

func (l *Location) loaded() *Location {
	if l == nil {
		return &utcLoc
	}
	if l == &localLoc && l.name == "" {
		localLoc = systemZone()
	}
	return l
}

func systemZone() Location {
	name, set := environ.Lookup("TZ")
	if !set {
		name = "/etc/localtime"
	}
	var r rules
	if name = strings.TrimPrefix(name, ":"); strings.HasPrefix(name, "/") {
		r = readRules(name)
	} else if name != "" && name != "UTC" {
		r = findRules(name)
	}
	if r == 0 {
		return utcLoc
	} else if name == "/etc/localtime" {
		name = "Local"
	}
	return Location{name: name, rules: r}
}

func findRules(name string) rules {
	preferred, _ := environ.Lookup("ZONEINFO")
	for _, dir := range [...]string{preferred, "/usr/share/zoneinfo"} {
		if dir != "" {
			if r := readRules(dir + "/" + name); r != 0 {
				return r
			}
		}
	}
	return bundledRules(name)
}

func LoadLocation(name string) (*Location, error) {
	switch {
	case name == "" || name == "UTC":
		return UTC, nil
	case name == "Local":
		return Local, nil
	case name[0] == '/' || name[0] == '\\' || strings.Contains(name, ".."):
		return nil, errors.New("time: invalid location name")
	}
	if r := findRules(name); r != 0 {
		return &Location{name: name, rules: r}, nil
	}
	return nil, errors.New("unknown time zone " + name)
}

func LoadLocationFromTZData(name string, data []byte) (*Location, error) {
	if r := parseRules(data); r != 0 {
		return &Location{name: name, rules: r}, nil
	}
	return nil, errors.New("malformed time zone information")
}

// Unnamed zones of whole hours are shared, so that parsing allocates nothing and equal texts give equal Times.
var hourlyZones [12 + 1 + 14]Location

func FixedZone(name string, offset int) *Location {
	if index := offset/3600 + 12; name == "" && offset%3600 == 0 && uint(index) < uint(len(hourlyZones)) {
		hourlyZones[index].offset = offset
		return &hourlyZones[index]
	}
	return &Location{name: name, offset: offset}
}

func (l *Location) String() string { return l.loaded().name }

func (l *Location) lookup(unix int64) (abbreviation string, offset int, isDST bool) {
	if l = l.loaded(); l.rules == 0 {
		return l.name, l.offset, false
	}
	return lookupRules(l.rules, unix)
}

// offsetOf finds what an abbreviation means on a clock that reads the given Unix time.
func (l *Location) offsetOf(abbreviation string, reading int64) (offset int, found bool) {
	_, guess, _ := l.lookup(reading)
	for _, near := range [...]int64{0, -secondsPerDay, secondsPerDay} {
		if current, offset, _ := l.lookup(reading - int64(guess) + near); current == abbreviation {
			return offset, true
		}
	}
	if l = l.loaded(); l.rules == 0 {
		return 0, false
	}
	return offsetNamed(l.rules, abbreviation)
}

func (t Time) Zone() (name string, offset int) {
	name, offset, _ = t.loc.lookup(t.Unix())
	return name, offset
}

func (t Time) IsDST() bool {
	_, _, isDST := t.loc.lookup(t.Unix())
	return isDST
}

func (t Time) ZoneBounds() (start, end Time) {
	if r := t.loc.loaded().rules; r != 0 {
		from, to := ruleBounds(r, t.Unix())
		if from != minInt64 {
			start = Unix(from, 0).In(t.loc)
		}
		if to != maxInt64 {
			end = Unix(to, 0).In(t.loc)
		}
	}
	return start, end
}
