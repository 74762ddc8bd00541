//go:build compat

package compat

import (
	"go/types"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

// goAPI lists the exported names of a module's root package, much as Go's own api/go1.txt does.
//
// Each type goes by its public name, wherever it is declared. That is why apidiff will not do: it reports
// a type that has moved to an internal package, behind an alias, as changed, and does not look inside it.
func goAPI(t *testing.T, v version) facts {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports, Dir: v.source}, ".")
	check(t, err)
	if packages.PrintErrors(loaded) > 0 {
		t.FailNow()
	}
	scope, names, api := loaded[0].Types.Scope(), publicNames{}, facts{}
	for _, name := range scope.Names() {
		if object, isType := scope.Lookup(name).(*types.TypeName); isType && object.Exported() {
			names[types.Unalias(object.Type())] = name
		}
	}
	for _, name := range scope.Names() {
		if !scope.Lookup(name).Exported() {
			continue
		}
		switch object := scope.Lookup(name).(type) {
		case *types.Const:
			api.add("const %s %s = %s", name, names.of(object.Type()), object.Val().ExactString())
		case *types.Var:
			api.add("var %s %s", name, names.of(object.Type()))
		case *types.Func:
			api.add("func %s %s", name, names.of(object.Type()))
		case *types.TypeName:
			names.describe(api, name, object.Type())
		}
	}
	return api
}

type publicNames map[types.Type]string

func (n publicNames) describe(api facts, name string, t types.Type) {
	if types.Comparable(t) {
		api.add("type %s is comparable", name)
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		api.add("type %s struct", name)
		for i, field := range slices.Collect(underlying.Fields()) {
			if field.Exported() {
				key, _, _ := strings.Cut(reflect.StructTag(underlying.Tag(i)).Get("json"), ",")
				api.add("field %s.%s %s, in JSON %q", name, field.Name(), n.of(field.Type()), key)
			}
		}
	case *types.Interface: // One more method would break whatever implements it.
		api.add("type %s interface of %d methods", name, underlying.NumMethods())
	default:
		api.add("type %s %s", name, n.of(underlying))
	}
	for receiver, t := range map[string]types.Type{name: t, "*" + name: types.NewPointer(t)} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				api.add("method (%s) %s %s", receiver, method.Obj().Name(), n.of(method.Type()))
			}
		}
	}
}

// of writes a type with public names, and without those of a function's parameters.
func (n publicNames) of(t types.Type) string {
	t = types.Unalias(t)
	if name, public := n[t]; public {
		return name
	}
	switch t := t.(type) {
	case *types.Pointer:
		return "*" + n.of(t.Elem())
	case *types.Slice:
		return "[]" + n.of(t.Elem())
	case *types.Map:
		return "map[" + n.of(t.Key()) + "]" + n.of(t.Elem())
	case *types.Tuple:
		var items []string
		for item := range t.Variables() {
			items = append(items, n.of(item.Type()))
		}
		return "(" + strings.Join(items, ", ") + ")"
	case *types.Signature:
		return n.of(t.Params()) + " " + n.of(t.Results()) + " variadic=" + strconv.FormatBool(t.Variadic())
	case *types.Named:
		name := t.Obj().Name()
		if t.Obj().Pkg() != nil {
			name = t.Obj().Pkg().Path() + "." + name
		}
		for argument := range t.TypeArgs().Types() {
			name += "[" + n.of(argument) + "]"
		}
		return name
	default:
		return t.String()
	}
}

func TestGoAPISeesThroughAliases(t *testing.T) {
	const declaration = "type Point struct{ X float64 `json:\"x\"` }\nfunc (p Point) Near(q Point) bool { return true }\n"
	list := func(files string) facts {
		folder := t.TempDir()
		tree, err := txtar.FS(txtar.Parse([]byte("-- go.mod --\nmodule m\ngo 1.26\n" + files)))
		check(t, err)
		check(t, os.CopyFS(folder, tree))
		return goAPI(t, version{source: folder})
	}
	before := list("-- m.go --\npackage m\n" + declaration)
	for edit, breaks := range map[[2]string]bool{
		{"q Point", "other Point"}: false, {"{ X", "{ Y int; X"}: false,
		{"float64", "float32"}: true, {`"x"`, `"ex"`}: true, {"Near", "Close"}: true, {"(p Point)", "(p *Point)"}: true,
		{"q Point", "q ...Point"}: true, {"{ X", "{ y []int; X"}: true,
	} {
		moved := strings.ReplaceAll(strings.Replace(declaration, edit[0], edit[1], 1), "Point", "Place")
		after := list("-- m.go --\npackage m\nimport \"m/internal/p\"\ntype Point = p.Place\n-- internal/p/p.go --\npackage p\n" + moved)
		if gone := before.missingFrom(after); breaks != (len(gone) > 0) {
			t.Errorf("after the edit %q, gone: %q", edit, gone)
		}
	}
}
