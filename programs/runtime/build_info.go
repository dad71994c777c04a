// Build information survives being printed and parsed.
package main

import (
	"fmt"
	"runtime/debug"
)

func main() {
	info := &debug.BuildInfo{
		GoVersion: "go1.26",
		Path:      "example.com/tool",
		Main:      debug.Module{Path: "example.com/tool", Version: "v1.0.0", Sum: "h1:a"},
		Deps: []*debug.Module{
			{Path: "example.com/old", Version: "v0.1.0", Replace: &debug.Module{Path: "../new", Version: "(devel)"}},
		},
		Settings: []debug.BuildSetting{{Key: "-tags", Value: "a b"}, {Key: "odd=key", Value: "c=d"}},
	}
	fmt.Printf("%q\n", info)
	parsed, err := debug.ParseBuildInfo(info.String())
	fmt.Printf("%q %v\n", parsed, err)
	_, err = debug.ParseBuildInfo("path\tx\nmod\tonly\n")
	fmt.Println(err)
}
