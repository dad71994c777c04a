package reflect

import (
	"iter"
	"strconv"
)

// A StructField describes one field of a struct.
type StructField struct {
	Name      string
	PkgPath   string // empty if the name is exported
	Type      Type
	Tag       StructTag
	Offset    uintptr
	Index     []int
	Anonymous bool
}

// IsExported reports whether the field's name is exported.
func (f StructField) IsExported() bool { return f.PkgPath == "" }

func (f *field) public() StructField {
	return StructField{f.name, f.pkgPath, f.typ, f.tag, f.offset, f.index[:], f.embedded}
}

// embeddedStruct returns the struct whose fields f promotes, or nil.
func (f *field) embeddedStruct() *rtype {
	t := f.typ
	if t.Kind() == Pointer {
		t = t.elem
	}
	if !f.embedded || t.Kind() != Struct {
		return nil
	}
	return t
}

func (t *rtype) fields(method string) []field {
	t.need(t.Kind() == Struct, method, "struct")
	return t.details().fields
}

func (t *rtype) NumField() int { return len(t.fields("NumField")) }

func (t *rtype) Field(i int) StructField {
	fields := t.fields("Field")
	if uint(i) >= uint(len(fields)) {
		panic("reflect: Field index out of bounds")
	}
	return fields[i].public()
}

func (t *rtype) Fields() iter.Seq[StructField] { return counted(len(t.fields("Fields")), t.Field) }

func (t *rtype) FieldByIndex(index []int) StructField {
	t.fields("FieldByIndex")
	found := StructField{Type: t}
	for _, i := range index {
		if t.Kind() == Pointer && t.elem.Kind() == Struct {
			t = t.elem
		}
		found = t.Field(i)
		t = found.Type.descriptor()
	}
	return found
}

func (t *rtype) FieldByName(name string) (StructField, bool) {
	fields := t.fields("FieldByName")
	promotes := false
	for i := range fields {
		if fields[i].name == name {
			return fields[i].public(), true
		}
		promotes = promotes || fields[i].embedded
	}
	if !promotes {
		return StructField{}, false
	}
	return t.FieldByNameFunc(func(candidate string) bool { return candidate == name })
}

// An embedding is a struct that is reached through embedded fields.
type embedding struct {
	typ      *rtype
	path     []int
	repeated bool // another path of the same length leads to it, so its names are ambiguous
}

func (t *rtype) FieldByNameFunc(match func(string) bool) (StructField, bool) {
	t.fields("FieldByNameFunc")
	all := []embedding{{typ: t}}
	for start, end := 0, 1; start < end; start, end = end, len(all) {
		var found StructField
		for _, outer := range all[start:end] {
			fields := outer.typ.details().fields
			for i := range fields {
				f := &fields[i]
				if match(f.name) {
					if found.Type != nil || outer.repeated {
						return StructField{}, false
					}
					found = f.public()
					found.Index = extended(outer.path, i)
				} else if inner := f.embeddedStruct(); inner != nil {
					all = addEmbedding(all, embedding{inner, extended(outer.path, i), outer.repeated})
				}
			}
		}
		if found.Type != nil {
			return found, true
		}
	}
	return StructField{}, false
}

// addEmbedding lists each struct once, at its least depth.
func addEmbedding(all []embedding, e embedding) []embedding {
	for i := range all {
		if all[i].typ == e.typ {
			all[i].repeated = all[i].repeated || len(all[i].path) == len(e.path)
			return all
		}
	}
	return append(all, e)
}

func extended(path []int, i int) []int { return append(path[:len(path):len(path)], i) }

// VisibleFields returns the fields that FieldByName can find in a struct, each embedded field before those it promotes.
func VisibleFields(t Type) []StructField {
	if t == nil {
		panic("reflect: VisibleFields(nil)")
	}
	if t.Kind() != Struct {
		panic("reflect.VisibleFields of non-struct type")
	}
	all := appendAllFields([]StructField{}, t.descriptor(), nil, map[*rtype]bool{})

	type claim struct{ depth, count int }
	claims := make(map[string]claim, len(all))
	for _, f := range all {
		if best, ok := claims[f.Name]; !ok || len(f.Index) < best.depth {
			claims[f.Name] = claim{len(f.Index), 1}
		} else if len(f.Index) == best.depth {
			claims[f.Name] = claim{best.depth, best.count + 1}
		}
	}
	visible := all[:0]
	for _, f := range all {
		if claims[f.Name] == (claim{len(f.Index), 1}) {
			visible = append(visible, f)
		}
	}
	return visible
}

func appendAllFields(all []StructField, t *rtype, path []int, enclosing map[*rtype]bool) []StructField {
	enclosing[t] = true
	fields := t.details().fields
	for i := range fields {
		f := fields[i].public()
		f.Index = extended(path, i)
		all = append(all, f)
		if inner := fields[i].embeddedStruct(); inner != nil && !enclosing[inner] {
			all = appendAllFields(all, inner, f.Index, enclosing)
		}
	}
	enclosing[t] = false
	return all
}

// A StructTag is a field's tag: by convention, key:"value" pairs with spaces between them.
type StructTag string

// Get returns the value of key, or "" if the tag has none.
func (tag StructTag) Get(key string) string {
	value, _ := tag.Lookup(key)
	return value
}

// Lookup returns the value of key, and whether the tag has one.
func (tag StructTag) Lookup(key string) (value string, ok bool) {
	start, end := findTag(string(tag), key)
	if start == end {
		return "", false
	}
	value, err := strconv.Unquote(string(tag[start:end]))
	return value, err == nil
}

// findTag returns the bounds of key's quoted value, which are equal if it has none.
//
//go:noescape
func findTag(tag, key string) (start, end int)
