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
	callers []caller
	imports map[string]bool
}

// A caller takes up one line, so that the line of a message tells which it is about.
type caller struct {
	callee          string
	pkg             *types.Package
	params, results []string
	call            string
}

func (c caller) isGeneric() bool { return strings.Contains(c.callee, "[...]") }

func (p *probes) addPackage(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			if instance, args := p.instantiate(object, object.Signature().TypeParams()); instance != nil {
				p.addCaller(object, instance.(*types.Signature), p.alias(pkg)+"."+name+args, nil)
			}
		case *types.TypeName:
			if named, ok := object.Type().(*types.Named); ok && !types.IsInterface(named) {
				if instance, _ := p.instantiate(object, named.TypeParams()); instance != nil {
					p.addMethods(instance)
				}
			}
		}
	}
}

// instantiate gives an exported object the first of a few simple type arguments that fit, and spells them.
// They hold no pointers where they needn't, so an instance leaks only what every instance does.
func (p *probes) instantiate(object types.Object, params *types.TypeParamList) (types.Type, string) {
	if !object.Exported() {
		return nil, ""
	}
	if params.Len() == 0 {
		return object.Type(), ""
	}
	integer, anError := types.Typ[types.Int], types.Universe.Lookup("error").Type()
	choices := []types.Type{integer, types.NewSlice(integer), types.NewMap(integer, integer), anError}
	args, spelt := make([]types.Type, params.Len()), make([]string, params.Len())
	for choice := range 1 << (2 * len(args)) {
		for i := range args {
			args[i] = choices[choice>>(2*i)%len(choices)]
			spelt[i] = p.spell(args[i])
		}
		if instance, err := types.Instantiate(nil, object.Type(), args, true); err == nil {
			return instance, "[" + strings.Join(spelt, ", ") + "]"
		}
	}
	return nil, ""
}

// addMethods includes those of the unexported types that named embeds by value.
func (p *probes) addMethods(named types.Type) {
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		method, receiver := selection.Obj().(*types.Func), named
		_, path, indirect := types.LookupFieldOrMethod(named, true, method.Pkg(), method.Name())
		_, byPointer := method.Signature().Recv().Type().(*types.Pointer)
		if byPointer {
			receiver = types.NewPointer(named)
		}
		if method.Exported() && (len(path) == 1 || byPointer && !indirect) {
			p.addCaller(method, method.Signature(), "p0."+method.Name(), receiver)
		}
	}
}

func (p *probes) addCaller(fn *types.Func, signature *types.Signature, callee string, receiver types.Type) {
	var params, args, results []string
	if receiver != nil {
		params = []string{"p0 " + p.spell(receiver)}
	}
	for param := range signature.Params().Variables() {
		name := fmt.Sprint("p", len(params))
		params, args = append(params, name+" "+p.spell(param.Type())), append(args, name)
	}
	for result := range signature.Results().Variables() {
		results = append(results, fmt.Sprint("r", len(results), " ", p.spell(result.Type())))
	}
	if signature.Variadic() {
		args[len(args)-1] += "..."
	}
	if !unexportedType.MatchString(strings.Join(slices.Concat(params, results), " ")) {
		call := callee + "(" + strings.Join(args, ", ") + ")"
		p.callers = append(p.callers, caller{fullName(fn), fn.Pkg(), params, results, call})
	}
}

var unexportedType = regexp.MustCompile(`\w\.[a-z]`)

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

// compileReturning returns the compiler's messages about callers that pass the results on, and inline nothing.
func (p *probes) compileReturning(scratch string) string {
	return p.build(scratch, "-l -m=2 -d=escapemutationscalls=1", func(c caller) string {
		if len(c.results) == 0 {
			return "{ " + c.call + " }"
		}
		return "(" + strings.Join(c.results, ", ") + ") { return " + c.call + " }"
	})
}

// compileDropping does the same for callers that inline the call if they can, and drop the results.
func (p *probes) compileDropping(scratch string) string {
	return p.build(scratch, "-m=2", func(c caller) string { return "{ " + c.call + " }" })
}

// build puts the first caller on line 2.
func (p *probes) build(scratch, flags string, rest func(caller) string) string {
	var lines []string
	for number, caller := range p.callers {
		lines = append(lines, fmt.Sprintf("func f%d(%s) %s", number, strings.Join(caller.params, ", "), rest(caller)))
	}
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

// addGenericCosts reads the costs of the instances, which -m names by the package's name and by shapes.
func (p *probes) addGenericCosts(costs map[string]string, report string) {
	byShortName := map[string]string{}
	for _, match := range canInline.FindAllStringSubmatch(report, -1) {
		byShortName[shapes.ReplaceAllString(match[1], "[...]")] = match[2]
	}
	for _, caller := range p.callers {
		if caller.isGeneric() {
			costs[caller.callee] = byShortName[caller.pkg.Name()+strings.TrimPrefix(caller.callee, caller.pkg.Path())]
		}
	}
}

// Each of these finds the line of a message, then its parameter and its sink in either order, then the dereferences.
var leakMessages = []*regexp.Regexp{
	regexp.MustCompile(`probe\.go:(\d+):\d+: parameter p(\d+) leaks to \{(heap)\} for \w+ with derefs=(\d+)`),
	regexp.MustCompile(`probe\.go:(\d+):\d+: (mutates|calls) param: p(\d+) derefs=(\d+)`),
	regexp.MustCompile(`probe\.go:(\d+):\d+: leaking param: p(\d+) to result (r\d+) level=(\d+)`),
}

type parameter struct{ caller, index int }

// readLeaks gives the fewest dereferences by which each parameter reaches each sink.
func readLeaks(report string) map[parameter]map[string]int {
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
	return reached
}

// leaks spells the leaks of each parameter of each function, as in `heap=0,kept=1`. The sink `kept` is the heap as
// seen by a caller that inlines the function and drops its results. A generic function has no other.
func (p *probes) leaks(returning, dropping string) map[string][]string {
	all, called, inlined := map[string][]string{}, readLeaks(returning), readLeaks(dropping)
	for number, caller := range p.callers {
		all[caller.callee] = make([]string, len(caller.params))
		for index := range caller.params {
			key, reached := parameter{number, index}, map[string]int{}
			if !caller.isGeneric() {
				maps.Copy(reached, called[key])
			}
			if derefs, ok := inlined[key]["heap"]; ok {
				reached["kept"] = derefs
			}
			all[caller.callee][index] = spellLeaks(reached)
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
