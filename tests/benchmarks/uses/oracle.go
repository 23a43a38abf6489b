// Prints the references that go/types finds in a Go module, as scoring.py's `Answers`.
// Usage: go run oracle.go FOLDER
// A method overrides the methods of each interface of the module that its type implements.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type row = map[string]any

var (
	root     = os.Args[1]
	module   string
	set      = token.NewFileSet()
	standard = importer.ForCompiler(set, "source", nil)
	packages = map[string]*types.Package{}
	info     = &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	trees    []*ast.File
)

type loader struct{}

func (loader) Import(path string) (*types.Package, error) {
	if first, _, _ := strings.Cut(path, "/"); !strings.Contains(first, ".") {
		return standard.Import(path)
	}
	if found, ok := packages[path]; ok && found != nil {
		return found, nil
	} else if ok || !strings.HasPrefix(path, module) {
		return nil, fmt.Errorf("%s is not available", path)
	}
	packages[path] = nil
	found, _ := build.ImportDir(root+strings.TrimPrefix(path, module), 0)
	packages[path] = check(path, found.Dir, append(found.GoFiles, found.TestGoFiles...))
	return packages[path], nil
}

func check(path, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, name := range names {
		file, _ := parser.ParseFile(set, filepath.Join(folder, name), nil, 0)
		files = append(files, file)
	}
	trees = append(trees, files...)
	checked, _ := (&types.Config{Importer: loader{}, Error: func(error) {}}).Check(path, set, files, info)
	return checked
}

func relative(position token.Pos) string {
	return strings.TrimPrefix(filepath.ToSlash(set.Position(position).Filename), filepath.ToSlash(root)+"/")
}

func id(object types.Object) string {
	return fmt.Sprint(relative(object.Pos()), ":", set.Position(object.Pos()).Offset)
}

// Kinds has the package-level names, and the fields and methods of package-level types.
func kinds() (map[types.Object]string, []types.Type) {
	found := map[types.Object]string{}
	var named []types.Type
	for _, object := range info.Defs {
		if function, ok := object.(*types.Func); ok {
			found[object] = map[bool]string{true: "function", false: "method"}[function.Signature().Recv() == nil]
		} else if object == nil || object.Pkg() == nil || object.Parent() != object.Pkg().Scope() {
			continue
		} else if _, ok := object.(*types.TypeName); !ok {
			found[object] = "constant"
		} else {
			found[object] = "type"
			named = append(named, object.Type())
			if structure, ok := object.Type().Underlying().(*types.Struct); ok {
				for field := range structure.Fields() {
					if !field.Embedded() {
						found[field] = "field"
					}
				}
			}
		}
	}
	return found, named
}

func overrides(named []types.Type) map[string][]string {
	found := map[string][]string{}
	for _, base := range named {
		wanted, ok := base.Underlying().(*types.Interface)
		for _, each := range named {
			if ok && (types.Implements(each, wanted) || types.Implements(types.NewPointer(each), wanted)) {
				for method := range wanted.Methods() {
					if own, _, _ := types.LookupFieldOrMethod(each, true, method.Pkg(), method.Name()); own != nil {
						found[id(own)] = append(found[id(own)], id(method))
					}
				}
			}
		}
	}
	return found
}

func main() {
	manifest, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	module = string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1])
	filepath.WalkDir(root, func(folder string, entry fs.DirEntry, _ error) error {
		if found, err := build.ImportDir(folder, 0); entry.IsDir() && err == nil {
			path := module + filepath.ToSlash(strings.TrimPrefix(folder, root))
			loader{}.Import(path)
			check(path+"_test", folder, found.XTestGoFiles)
		}
		return nil
	})
	kindOf, named := kinds()
	bases := overrides(named)
	var files []string
	var declarations, references []row
	for _, tree := range trees {
		path := relative(tree.Pos())
		files = append(files, path)
		for node := range ast.Preorder(tree) {
			name, ok := node.(*ast.Ident)
			if !ok || name.Name == "_" {
				continue
			}
			line, symbols := set.Position(name.Pos()).Line, []string{}
			for _, object := range []types.Object{info.Defs[name], info.Uses[name]} {
				if object != nil {
					symbols = append(symbols, id(object))
				}
			}
			references = append(references, row{"path": path, "line": line, "name": name.Name, "symbols": symbols})
			if kind, ok := kindOf[info.Defs[name]]; ok {
				declarations = append(declarations, row{"path": path, "line": line, "name": name.Name,
					"symbol": symbols[0], "kind": kind, "overrides": append([]string{}, bases[symbols[0]]...)})
			}
		}
	}
	json.NewEncoder(os.Stdout).Encode(row{"files": files, "declarations": declarations, "references": references})
}
