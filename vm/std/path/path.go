// Package path works on paths that are separated by slashes.
package path

import "strings"

func IsAbs(path string) bool { return path != "" && path[0] == '/' }

func Split(path string) (dir, file string) {
	after := strings.LastIndexByte(path, '/') + 1
	return path[:after], path[after:]
}

func Dir(path string) string {
	dir, _ := Split(path)
	return Clean(dir)
}

func Base(path string) string {
	if path == "" {
		return "."
	}
	if _, last := Split(strings.TrimRight(path, "/")); last != "" {
		return last
	}
	return "/"
}

func Ext(path string) string {
	_, last := Split(path)
	if dot := strings.LastIndexByte(last, '.'); dot >= 0 {
		return last[dot:]
	}
	return ""
}

func Join(elem ...string) string {
	for i, first := range elem {
		if first != "" {
			// A copy even of one element, so that the result never shares an argument.
			joined := append(make([]byte, 0, 64), first...)
			for _, next := range elem[i+1:] {
				joined = append(append(joined, '/'), next...)
			}
			return Clean(string(joined))
		}
	}
	return ""
}

func Clean(path string) string {
	clean := make([]byte, 0, 128)
	if IsAbs(path) {
		clean = append(clean, '/')
	}
	top := len(clean) // the length of the root
	fixed := top      // the length of what ".." cannot remove
	for rest := path; rest != ""; {
		var element string
		element, rest, _ = strings.Cut(rest, "/")
		switch {
		case element == "" || element == ".":
		case element == ".." && len(clean) > fixed:
			end := len(clean) - 1
			for end > fixed && clean[end] != '/' {
				end--
			}
			clean = clean[:end]
		case element != ".." || top == 0:
			if len(clean) > top {
				clean = append(clean, '/')
			}
			if clean = append(clean, element...); element == ".." {
				fixed = len(clean)
			}
		}
	}
	if len(clean) == 0 {
		return "."
	} else if path[:len(clean)] == string(clean) {
		return path[:len(clean)]
	}
	return string(clean)
}
