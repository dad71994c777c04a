package embed

import (
	"cmp"
	"internal/strconv"
	"internal/stringslite"
	"slices"
)

// WithFiles is how goesc initialises a variable under //go:embed. Each file in the archive is its path, a NUL, its
// length, a NUL and its bytes.
func (FS) WithFiles(archive string) FS {
	var files []file
	for archive != "" {
		name, rest, _ := stringslite.Cut(archive, "\x00")
		digits, rest, _ := stringslite.Cut(rest, "\x00")
		length, _ := strconv.Atoi(digits)
		files, archive = append(files, file{name: name, data: rest[:length]}), rest[length:]
		for end := range len(name) {
			if name[end] == '/' {
				files = append(files, file{name: name[:end+1]})
			}
		}
	}
	// An FS searches by directory, and then by name.
	slices.SortFunc(files, func(a, b file) int {
		dirA, nameA, _ := split(a.name)
		dirB, nameB, _ := split(b.name)
		return cmp.Or(cmp.Compare(dirA, dirB), cmp.Compare(nameA, nameB))
	})
	files = slices.Compact(files)
	return FS{&files}
}
