package app

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// goFacts lists what the packages outside internal folders export.
func goFacts(t *testing.T) []string {
	t.Helper()
	packages := publicPackages(t)
	l := apiListing{aliases: map[*types.TypeName]*types.TypeName{}}
	var exported []types.Object
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			if token.IsExported(name) {
				exported = append(exported, p.Scope().Lookup(name))
			}
		}
	}
	for _, object := range exported {
		alias, isType := object.(*types.TypeName)
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && isType && named.Obj().Pkg() != nil && isInternal(named.Obj().Pkg().Path()) {
			l.aliases[named.Obj()] = alias
		}
	}
	for _, object := range exported {
		l.addObject(object)
	}
	return l.facts
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// publicPackages reads the compiler's own account of each package.
func publicPackages(t *testing.T) []*types.Package {
	t.Helper()
	list := exec.Command("go", "list", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "kronoscope/...")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if path, file, _ := strings.Cut(strings.TrimSpace(line), " "); file != "" && !isInternal(path) {
			files[path] = file
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	var packages []*types.Package
	for path := range files {
		p, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

type apiListing struct {
	facts []string
	// A type may move into an internal package, if an alias keeps its name.
	aliases map[*types.TypeName]*types.TypeName
}

func (l *apiListing) add(format string, args ...any) {
	l.facts = append(l.facts, fmt.Sprintf(format, args...))
}

func (l *apiListing) addObject(object types.Object) {
	name := qualified(object)
	switch object := object.(type) {
	case *types.Const:
		l.add("%s const %s = %s", name, l.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		l.add("%s var %s", name, l.spell(object.Type()))
	case *types.Func:
		l.add("%s %s", name, l.spell(object.Type()))
	case *types.TypeName:
		l.addType(name, object.Type())
	}
}

func (l *apiListing) addType(name string, t types.Type) {
	if types.Comparable(t) {
		l.add("%s is comparable", name)
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		l.add("%s type struct", name)
		l.addFields(name, s)
	} else {
		l.add("%s type %s", name, l.spell(t.Underlying())) // an interface whole, since it may not grow
	}
	for receiver, t := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				l.add("%s.%s %s method %s", name, method.Obj().Name(), receiver, l.spell(method.Type()))
			}
		}
	}
}

func (l *apiListing) addFields(name string, s *types.Struct) {
	for i := range s.NumFields() {
		field := s.Field(i)
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() && !field.Exported() {
			l.addFields(name, inner)
		}
		if !field.Exported() {
			continue
		}
		l.add("%s.%s field %s", name, field.Name(), l.spell(field.Type()))
		if key, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); key != "" && key != "-" {
			l.add("%s.%s has the JSON key %s", name, field.Name(), key)
		}
	}
}

// spell writes a type without what callers cannot depend on: the names of
// parameters, and aliases.
func (l *apiListing) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if alias := l.aliases[t.Obj()]; alias != nil {
			return qualified(alias)
		}
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Map:
		return "map[" + l.spell(t.Key()) + "]" + l.spell(t.Elem())
	case *types.Signature:
		parameters := l.spellEach(t.Params())
		if last := len(parameters) - 1; t.Variadic() {
			parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
		}
		return strings.TrimSpace(fmt.Sprintf("func(%s) %s", strings.Join(parameters, ", "), l.spellResults(t.Results())))
	}
	return types.TypeString(types.Unalias(t), shortPath)
}

func (l *apiListing) spellEach(tuple *types.Tuple) []string {
	var each []string
	for v := range tuple.Variables() {
		each = append(each, l.spell(v.Type()))
	}
	return each
}

func (l *apiListing) spellResults(results *types.Tuple) string {
	text := strings.Join(l.spellEach(results), ", ")
	if results.Len() > 1 {
		return "(" + text + ")"
	}
	return text
}

func qualified(object types.Object) string { return shortPath(object.Pkg()) + "." + object.Name() }

func shortPath(p *types.Package) string { return strings.TrimPrefix(p.Path(), "kronoscope/") }
