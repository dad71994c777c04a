package main

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// probes learns how a function leaks its parameters from what the compiler says of another that only calls it.
// That works alike for functions in Go and in assembly.
type probes struct {
	callers   []caller
	instances []string          // declarations that instantiate each generic function and type
	generic   map[string]string // the full name of each generic function, by the name that -m gives it
	imports   map[string]bool
}

// A caller takes up one line, so that the line of a message tells which it is about.
type caller struct {
	callee     string
	parameters int
	source     string
}

func newProbes() *probes {
	return &probes{generic: map[string]string{}, imports: map[string]bool{}}
}

func (p *probes) addPackage(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name); object := object.(type) {
		case *types.Func:
			if object.Exported() && object.Signature().TypeParams().Len() > 0 {
				p.addInstance("var _ = ", object, object.Signature().TypeParams())
				p.addGeneric(object)
			} else if object.Exported() {
				p.addCaller(object, nil)
			}
		case *types.TypeName:
			if named, ok := object.Type().(*types.Named); ok && object.Exported() && !types.IsInterface(named) {
				p.addMethods(named)
			}
		}
	}
}

// addMethods includes those of the unexported types that named embeds by value.
func (p *probes) addMethods(named *types.Named) {
	if named.TypeParams().Len() > 0 {
		p.addInstance("var _ ", named.Obj(), named.TypeParams())
		for method := range named.Methods() {
			p.addGeneric(method)
		}
		return
	}
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		method, receiver := selection.Obj().(*types.Func), types.Type(named)
		_, path, indirect := types.LookupFieldOrMethod(named, true, method.Pkg(), method.Name())
		_, byPointer := method.Signature().Recv().Type().(*types.Pointer)
		if byPointer {
			receiver = types.NewPointer(named)
		}
		if method.Exported() && (len(path) == 1 || byPointer && !indirect) {
			p.addCaller(method, receiver)
		}
	}
}

func (p *probes) addCaller(fn *types.Func, receiver types.Type) {
	var params, args, results []string
	signature, callee := fn.Signature(), p.alias(fn.Pkg())+"."+fn.Name()
	if receiver != nil {
		params, callee = []string{"p0 " + p.spell(receiver)}, "p0."+fn.Name()
	}
	for param := range signature.Params().Variables() {
		name := fmt.Sprint("p", len(params))
		params, args = append(params, name+" "+p.spell(param.Type())), append(args, name)
	}
	for result := range signature.Results().Variables() {
		results = append(results, fmt.Sprint("r", len(results), " ", p.spell(result.Type())))
	}
	call := callee + "(" + strings.Join(args, ", ")
	if signature.Variadic() {
		call += "..."
	}
	if len(results) > 0 {
		call = "return " + call
	}
	header := fmt.Sprintf("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", "))
	if !unexportedType.MatchString(header) {
		source := fmt.Sprintf("func f%d%s { %s) }", len(p.callers), header, call)
		p.callers = append(p.callers, caller{fullName(fn), len(params), source})
	}
}

var unexportedType = regexp.MustCompile(`\w\.[a-z]`)

func (p *probes) addGeneric(fn *types.Func) {
	name := fullName(fn)
	if fn.Exported() {
		p.generic[fn.Pkg().Name()+strings.TrimPrefix(name, fn.Pkg().Path())] = name
	}
}

// addInstance declares an instance with the first of a few simple type arguments that fit.
func (p *probes) addInstance(prefix string, object types.Object, params *types.TypeParamList) {
	integer := types.Typ[types.Int]
	choices := []types.Type{integer, types.NewSlice(integer), types.NewMap(integer, integer), types.Universe.Lookup("error").Type()}
	args, spelt := make([]types.Type, params.Len()), make([]string, params.Len())
	for choice := range 1 << (2 * len(args)) {
		for i := range args {
			args[i] = choices[choice>>(2*i)%len(choices)]
			spelt[i] = p.spell(args[i])
		}
		if _, err := types.Instantiate(nil, object.Type(), args, true); err == nil {
			name := p.alias(object.Pkg()) + "." + object.Name()
			p.instances = append(p.instances, prefix+name+"["+strings.Join(spelt, ", ")+"]")
			return
		}
	}
}

func (p *probes) spell(ty types.Type) string {
	return types.TypeString(ty, p.alias)
}

func (p *probes) alias(pkg *types.Package) string {
	p.imports[pkg.Path()] = true
	return aliasOf(pkg.Path())
}

func aliasOf(path string) string {
	return strings.ReplaceAll(path, "/", "_")
}

// compile returns the compiler's messages about the callers, the first of which is on line 2.
func (p *probes) compile(scratch string) string {
	var lines []string
	for _, caller := range p.callers {
		lines = append(lines, caller.source)
	}
	return p.build(scratch, lines, "-l -m=2 -d=escapemutationscalls=1")
}

func (p *probes) compileInstances(scratch string) string {
	return p.build(scratch, p.instances, "-m=2")
}

func (p *probes) build(scratch string, lines []string, flags string) string {
	header, body := "package probe", strings.Join(lines, "\n")
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		if regexp.MustCompile(`\b` + aliasOf(path) + `\.`).MatchString(body) {
			header += fmt.Sprintf("; import %s %q", aliasOf(path), path)
		}
	}
	check(os.WriteFile(filepath.Join(scratch, "probe.go"), []byte(header+"\n"+body+"\n"), 0o666))
	return goCommand(scratch, "build", "-gcflags="+flags, "probe.go")
}

var shapes = regexp.MustCompile(`\[go\.shape\..*\]`)

func (p *probes) addGenericCosts(costs map[string]string, report string) {
	for _, match := range canInline.FindAllStringSubmatch(report, -1) {
		if name, ok := p.generic[shapes.ReplaceAllString(match[1], "[...]")]; ok {
			costs[name] = match[2]
		}
	}
}

// Each of these finds the line of a message, then its parameter and its sink in either order, then the dereferences.
var leakMessages = []*regexp.Regexp{
	regexp.MustCompile(`probe\.go:(\d+):\d+: parameter p(\d+) leaks to \{(heap)\} for \w+ with derefs=(\d+)`),
	regexp.MustCompile(`probe\.go:(\d+):\d+: (mutates|calls) param: p(\d+) derefs=(\d+)`),
	regexp.MustCompile(`probe\.go:(\d+):\d+: leaking param: p(\d+) to result (r\d+) level=(\d+)`),
}

// leaks gives the leaks of each parameter of each function, as in `heap=1,r0=0`.
func (p *probes) leaks(report string) map[string][]string {
	type parameter struct{ caller, index int }
	reached := map[parameter]map[string]int{}
	for _, pattern := range leakMessages {
		for _, match := range pattern.FindAllStringSubmatch(report, -1) {
			index, sink := match[2], match[3]
			if name, ok := map[string]string{"mutates": "mutator", "calls": "callee"}[index]; ok {
				index, sink = sink, name
			}
			key, derefs := parameter{must(strconv.Atoi(match[1])) - 2, must(strconv.Atoi(index))}, must(strconv.Atoi(match[4]))
			if reached[key] == nil {
				reached[key] = map[string]int{}
			}
			if known, ok := reached[key][sink]; !ok || derefs < known {
				reached[key][sink] = derefs
			}
		}
	}
	all := map[string][]string{}
	for _, name := range p.generic {
		all[name] = nil
	}
	for number, caller := range p.callers {
		all[caller.callee] = make([]string, caller.parameters)
		for index := range caller.parameters {
			all[caller.callee][index] = spellLeaks(reached[parameter{number, index}])
		}
	}
	return all
}

func spellLeaks(reached map[string]int) string {
	var entries []string
	for _, sink := range slices.Sorted(maps.Keys(reached)) {
		entries = append(entries, fmt.Sprint(sink, "=", reached[sink]))
	}
	if entries == nil {
		return "-"
	}
	return strings.Join(entries, ",")
}
