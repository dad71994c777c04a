package debug

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
)

// BuildInfo says how a Go binary was built.
type BuildInfo struct {
	GoVersion string         `json:",omitempty"`
	Path      string         `json:",omitempty"`
	Main      Module         `json:""`
	Deps      []*Module      `json:",omitempty"`
	Settings  []BuildSetting `json:",omitempty"`
}

// A Module is one module that went into a build.
type Module struct {
	Path    string  `json:",omitempty"`
	Version string  `json:",omitempty"`
	Sum     string  `json:",omitempty"`
	Replace *Module `json:",omitempty"`
}

// A BuildSetting is a flag, a variable or a fact of version control that shaped a build.
type BuildSetting struct {
	Key   string `json:",omitempty"`
	Value string `json:",omitempty"`
}

// ReadBuildInfo describes the running program. Nothing was built, so it has only the version and the platform.
func ReadBuildInfo() (info *BuildInfo, ok bool) {
	settings := []BuildSetting{{"CGO_ENABLED", "0"}, {"GOARCH", runtime.GOARCH}, {"GOOS", runtime.GOOS}}
	return &BuildInfo{GoVersion: runtime.Version(), Path: "command-line-arguments", Settings: settings}, true
}

// A key or a value with any of these is quoted.
const (
	specialInValue = " \t\r\n\"`"
	specialInKey   = specialInValue + "="
)

// String returns the lines that `go version -m` prints.
func (bi *BuildInfo) String() string {
	var text strings.Builder
	line := func(columns ...string) { text.WriteString(strings.Join(columns, "\t") + "\n") }
	module := func(word string, m *Module) {
		for ; m.Replace != nil; word, m = "=>", m.Replace {
			line(word, m.Path, m.Version)
			defer line()
		}
		line(word, m.Path, m.Version, m.Sum)
	}
	if bi.GoVersion != "" {
		line("go", bi.GoVersion)
	}
	if bi.Path != "" {
		line("path", bi.Path)
	}
	if bi.Main != (Module{}) {
		module("mod", &bi.Main)
	}
	for _, dependency := range bi.Deps {
		module("dep", dependency)
	}
	for _, setting := range bi.Settings {
		key, value := setting.Key, setting.Value
		if key == "" || strings.ContainsAny(key, specialInKey) {
			key = strconv.Quote(key)
		}
		if strings.ContainsAny(value, specialInValue) {
			value = strconv.Quote(value)
		}
		line("build", key+"="+value)
	}
	return text.String()
}

// ParseBuildInfo reads what String wrote, but for GoVersion.
func ParseBuildInfo(data string) (bi *BuildInfo, err error) {
	bi = new(BuildInfo)
	var latest *Module
	lines := strings.Split(data, "\n")
	for i, line := range lines[:len(lines)-1] {
		switch word, rest, _ := strings.Cut(line, "\t"); word {
		case "path":
			bi.Path = rest
		case "mod":
			latest = &bi.Main
			err = latest.parse(rest)
		case "dep":
			latest = new(Module)
			bi.Deps = append(bi.Deps, latest)
			err = latest.parse(rest)
		case "=>":
			if latest == nil {
				err = fmt.Errorf("replacement with no module on previous line")
				break
			}
			latest.Replace = new(Module)
			err = latest.Replace.parse(rest)
			latest = nil
		case "build":
			var setting BuildSetting
			err = setting.parse(rest)
			bi.Settings = append(bi.Settings, setting)
		}
		if err != nil {
			return nil, fmt.Errorf("could not parse Go build info: line %d: %w", i+1, err)
		}
	}
	return bi, nil
}

func (m *Module) parse(text string) error {
	columns := strings.Split(text, "\t")
	if len(columns) != 2 && len(columns) != 3 {
		return fmt.Errorf("expected 2 or 3 columns; got %d", len(columns))
	}
	columns = append(columns, "")
	*m = Module{Path: columns[0], Version: columns[1], Sum: columns[2]}
	return nil
}

func (s *BuildSetting) parse(text string) error {
	key, err := strconv.QuotedPrefix(text)
	if err != nil {
		key, _, _ = strings.Cut(text, "=")
	}
	value, found := strings.CutPrefix(text[len(key):], "=")
	if key == "" || !found {
		return fmt.Errorf("build line is not key=value")
	}
	if s.Key, err = unquoted(key, specialInKey); err == nil {
		s.Value, err = unquoted(value, specialInValue)
	}
	return err
}

func unquoted(text, special string) (string, error) {
	if !strings.ContainsAny(text, special) {
		return text, nil
	}
	plain, err := strconv.Unquote(text)
	if err != nil {
		return "", fmt.Errorf("%q must be quoted", text)
	}
	return plain, nil
}
