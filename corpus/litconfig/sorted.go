package litconfig

import (
	"cmp"
	"slices"
)

// sorted is Python's. The order of substitutions decides what they do, so where it can't be told, no item is certain.
func (m *machine) sorted(f *frame, items value, args arguments) *object {
	o := m.newObject(list)
	m.extend(o, items)
	m.sort(f, o, args)
	return o
}

func (m *machine) sort(f *frame, o *object, args arguments) {
	key, reverse := args.or(-1, "key", nil), truth(args.or(-1, "reverse", false))
	ranked, known := slices.Clone(o.entries), reverse != Unknown
	for i := range ranked {
		ranked[i].key = ranked[i].value
		if key != nil {
			ranked[i].key = m.call(f, key, arguments{positional: []value{ranked[i].value}})
		}
	}
	slices.SortStableFunc(ranked, func(a, b entry) int {
		m.steps++
		order, comparable := compare(a.key, b.key)
		known = known && comparable
		if reverse == Yes {
			return -order
		}
		return order
	})
	if !known {
		m.blur(o, "the order of a sorted list")
		return
	}
	m.change(o)
	o.entries = ranked
}

// compare orders numbers, texts, and tuples that differ in their first items.
func compare(a, b value) (order int, known bool) {
	first, _ := values(a)
	second, _ := values(b)
	if len(first) > 0 && len(second) > 0 {
		order, known = compareLeaves(first[0], second[0])
		return order, known && order != 0
	}
	return compareLeaves(a, b)
}

func compareLeaves(a, b value) (order int, known bool) {
	x, isNumber := a.(int)
	y, isNumberToo := b.(int)
	if isNumber && isNumberToo {
		return cmp.Compare(x, y), true
	}
	first, isText := plain(a)
	second, isTextToo := plain(b)
	return cmp.Compare(first, second), isText && isTextToo
}
