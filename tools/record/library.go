package main

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// recordLibrary writes a line for each exported function and method: its name, its inlining cost, and its leaks.
func recordLibrary(root string) {
	scratch := must(os.MkdirTemp("", "record"))
	defer os.RemoveAll(scratch)
	paths := builtInPackages(root, scratch)
	probes := &probes{imports: map[string]bool{}}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", nil)
	for _, path := range paths {
		probes.addPackage(must(packages.Import(path)))
	}
	returning, dropping := probes.compileReturning(scratch), probes.compileDropping(scratch)
	costs := inliningCosts(goCommand(scratch, append([]string{"build", "-gcflags=-m=2"}, paths...)...))
	probes.addGenericCosts(costs, dropping)

	var lines []string
	for name, leaks := range probes.leaks(returning, dropping) {
		lines = append(lines, strings.Join(append([]string{name, cmp.Or(costs[name], "-")}, leaks...), " ")+"\n")
	}
	slices.Sort(lines)
	release := version.Lang(strings.TrimSpace(goCommand(scratch, "env", "GOVERSION")))
	update(filepath.Join(root, "frontend/ir/src/traits", release+".txt"), []byte(strings.Join(lines, "")))
}

// builtInPackages lists the public packages of Go that goesc has a version of.
func builtInPackages(root, scratch string) (paths []string) {
	for _, path := range strings.Fields(goCommand(scratch, "list", "std")) {
		ours := must(filepath.Glob(filepath.Join(root, "vm/std", path, "*.go")))
		if len(ours) > 0 && !slices.Contains(strings.Split(path, "/"), "internal") {
			paths = append(paths, path)
		}
	}
	return paths
}

var canInline = regexp.MustCompile(`: can inline (.+?) with cost (\d+) as:`)

// inliningCosts reads the output of `go build -gcflags=-m=2`, in which a line `# PATH` starts each package.
func inliningCosts(report string) map[string]string {
	costs, path := map[string]string{}, ""
	for line := range strings.Lines(report) {
		if header, ok := strings.CutPrefix(line, "# "); ok {
			path = strings.TrimSpace(header)
		} else if match := canInline.FindStringSubmatch(line); match != nil {
			costs[path+"."+match[1]] = match[2]
		}
	}
	return costs
}

// fullName spells a function as a stack trace does: `bytes.(*Buffer).Len`, `slices.Sort[...]`.
func fullName(fn *types.Func) string {
	signature, name := fn.Signature(), fn.Name()
	if signature.Recv() == nil {
		return fn.Pkg().Path() + "." + name + dots(signature.TypeParams())
	}
	receiver, format := signature.Recv().Type(), "%s.%s%s.%s"
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver, format = pointer.Elem(), "%s.(*%s%s).%s"
	}
	named := types.Unalias(receiver).(*types.Named)
	return fmt.Sprintf(format, fn.Pkg().Path(), named.Obj().Name(), dots(named.TypeParams()), name)
}

func dots(params *types.TypeParamList) string {
	if params.Len() == 0 {
		return ""
	}
	return "[...]"
}
