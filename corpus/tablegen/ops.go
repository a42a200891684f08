// Package tablegen finds the MLIR ops that TableGen files define. It reads as much
// of the language as goes into an op's name, and runs nothing.
package tablegen

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"litscope/corpus"
)

// The limits that end a recursive or explosive definition.
const maxDepth, maxSteps = 200, 20_000_000

// Ops is what some files define.
type Ops struct {
	Names []string
	// Unnamed are the records that are ops, but whose names could not be worked out.
	Unnamed []string
}

// template is a class or a multiclass.
type template struct{ parameters, parents, body tokens }

type reader struct {
	Ops
	wanted, read map[string]bool // by absolute path
	file         string
	templates    map[string]template
	records      map[string]scope
	globals      scope
	depth, steps int
}

// Read returns the ops defined in the files. It reads what they include from beside them
// or from a folder above, as in an installed or a source tree, and lists no op of those.
func Read(files []string) (Ops, error) {
	r := &reader{wanted: map[string]bool{}, read: map[string]bool{}, templates: map[string]template{}, records: map[string]scope{}, globals: scope{}}
	var paths []string
	for _, file := range files {
		abs, err := filepath.Abs(file)
		if err != nil {
			return Ops{}, err
		}
		paths, r.wanted[abs] = append(paths, abs), true
	}
	for _, path := range paths {
		if err := r.readFile(path); err != nil {
			return Ops{}, err
		} else if r.steps > maxSteps {
			return Ops{}, fmt.Errorf("%s: its definitions recurse or expand beyond the limit", path)
		}
	}
	return r.Ops, nil
}

func (r *reader) readFile(path string) error {
	if r.read[path] {
		return nil
	}
	raw, err := os.ReadFile(path)
	outer := r.file
	r.file, r.read[path] = path, true
	r.statements(lex(string(corpus.Decode(raw))), nil)
	r.file = outer
	return err
}

func (r *reader) include(name string) {
	for _, folder := range corpus.Ancestors(filepath.Dir(r.file)) {
		for _, path := range []string{filepath.Join(folder, name), filepath.Join(folder, "include", name)} {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && r.readFile(path) == nil {
				return
			}
		}
	}
}

func (r *reader) step() bool {
	if r.steps++; r.depth == maxDepth {
		r.steps = maxSteps + 1
	}
	if r.steps > maxSteps {
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

func (r *reader) statements(rest tokens, s scope) {
	if !r.step() {
		return
	}
	defer r.leave()
	for len(rest) > 1 {
		if rest[0] == "include" {
			r.include(strings.TrimPrefix(rest[1], `"`))
			rest = rest[2:]
			continue
		}
		var body tokens
		head, end, after := rest.cut(";{")
		if rest = after; end == "{" {
			body, _, rest = after.cut("}")
		}
		s = r.statement(head, body, s)
	}
}

// statement returns the scope for those after it.
func (r *reader) statement(head, body tokens, s scope) scope {
	if len(head) < 2 {
		return s
	}
	name, _, parents := head[1:].cut(":")
	switch head[0] {
	case "class", "multiclass":
		r.templates[head[0]+name.first()] = template{name.enclosed(), parents, body}
	case "def":
		r.define(r.recordName(name, s), parents, body, s)
	case "defm":
		for _, parent := range parents.split(",") {
			if t, known := r.templates["multiclass"+parent.first()]; known {
				r.statements(t.body, r.bind(t, parent, s).with("NAME", r.recordName(name, s)))
			}
		}
	case "defvar":
		if value := r.evaluate(head[min(3, len(head)):], s); s == nil {
			r.globals[head[1]] = value
		} else {
			s = s.with(head[1], value)
		}
	case "let", "foreach":
		r.nested(head, body, s)
	}
	return s
}

// nested reads what follows the "in" of a let or of a loop over a written list.
func (r *reader) nested(head, body tokens, s scope) {
	in := 0
	for in < len(head)-1 && head[in] != "in" {
		in++
	}
	scopes := []scope{s}
	if head[0] == "foreach" {
		scopes = []scope{s.with(head[1], unknown)}
		if list := head[min(2, in):in]; len(list) > 1 && list[1] == "[" {
			scopes = nil
			for _, item := range list.enclosed().split(",") {
				scopes = append(scopes, s.with(head[1], r.evaluate(item, s)))
			}
		}
	}
	for _, s := range scopes {
		if inner := head[in+1:]; len(inner) == 0 {
			r.statements(body, s)
		} else if r.step() {
			r.statement(inner, body, s)
			r.leave()
		}
	}
}

func (r *reader) recordName(name tokens, s scope) string {
	if len(name) == 0 {
		return s["NAME"]
	}
	return s["NAME"] + r.evaluate(name, s)
}

// bind gives a template's parameters the arguments of one use of it.
func (r *reader) bind(t template, use tokens, s scope) scope {
	inner := scope{}
	var positional []tokens
	for _, argument := range use.enclosed().split(",") {
		if len(argument) > 2 && argument[1] == "=" {
			inner[argument[0]] = r.evaluate(argument[2:], s)
		} else {
			positional = append(positional, argument)
		}
	}
	for i, parameter := range t.parameters.split(",") {
		declaration, _, fallback := parameter.cut("=")
		if _, named := inner[declaration.last()]; i < len(positional) {
			inner[declaration.last()] = r.evaluate(positional[i], s)
		} else if !named {
			inner[declaration.last()] = r.evaluate(fallback, inner)
		}
	}
	return inner
}

func (r *reader) define(name string, parents, body tokens, s scope) {
	fields := scope{}
	r.inherit(fields, template{parents: parents, body: body}, s)
	r.records[name] = fields
	dialect, isOp := fields["opDialect"]
	if !isOp || !r.wanted[r.file] {
		return
	}
	if op := strings.TrimPrefix(r.field(dialect, "name")+"."+fields["opName"], "."); strings.Contains(op, unknown) {
		r.Unnamed = append(r.Unnamed, strings.ReplaceAll(name, unknown, "?"))
	} else {
		r.Names = append(r.Names, op)
	}
}

// inherit sets the fields that a template's parents and body give a record.
func (r *reader) inherit(fields scope, t template, s scope) {
	if !r.step() {
		return
	}
	defer r.leave()
	for _, parent := range t.parents.split(",") {
		if arguments := parent.enclosed().split(","); parent.first() == "Op" && len(arguments) > 1 { // OpBase.td may be out of reach
			fields["opDialect"], fields["opName"] = r.evaluate(arguments[0], s), r.evaluate(arguments[1], s)
		} else if class, known := r.templates["class"+parent.first()]; known {
			r.inherit(fields, class, r.bind(class, parent, s))
		}
	}
	for _, item := range t.body.split(";") {
		if declaration, _, value := item.cut("="); item.first() == "let" || item.first() == "string" {
			fields[declaration.last()] = r.evaluate(value, s)
		}
	}
}
