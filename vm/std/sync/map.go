package sync

// Only Range runs code of the user's, so each other operation is atomic without a lock.
type Map struct {
	entries map[any]*entry
	_       [5]uintptr
}

// Each store makes an entry of this size, as in Go, so that counts of a program's allocations agree.
type entry struct {
	key, value any
	_          [2]uintptr
}

//go:nosplit
func (m *Map) Load(key any) (value any, ok bool) {
	if e := m.entries[key]; e != nil {
		return e.value, true
	}
	return nil, false
}

//go:nosplit
func (m *Map) Store(key, value any) {
	if m.entries == nil {
		m.entries = map[any]*entry{}
	}
	m.entries[key] = &entry{key: key, value: value}
}

func (m *Map) Delete(key any) { delete(m.entries, key) }
func (m *Map) Clear()         { clear(m.entries) }

//go:nosplit
func (m *Map) Swap(key, value any) (previous any, loaded bool) {
	previous, loaded = m.Load(key)
	m.Store(key, value)
	return previous, loaded
}

//go:nosplit
func (m *Map) LoadOrStore(key, value any) (actual any, loaded bool) {
	if actual, loaded = m.Load(key); loaded {
		return actual, true
	}
	m.Store(key, value)
	return value, false
}

//go:nosplit
func (m *Map) LoadAndDelete(key any) (value any, loaded bool) {
	value, loaded = m.Load(key)
	delete(m.entries, key)
	return value, loaded
}

//go:nosplit
func (m *Map) holds(key, value any) bool {
	e := m.entries[key]
	return e != nil && e.value == value
}

//go:nosplit
func (m *Map) CompareAndSwap(key, old, new any) (swapped bool) {
	if swapped = m.holds(key, old); swapped {
		m.Store(key, new)
	}
	return swapped
}

//go:nosplit
func (m *Map) CompareAndDelete(key, old any) (deleted bool) {
	if deleted = m.holds(key, old); deleted {
		delete(m.entries, key)
	}
	return deleted
}

// Range goes over the entries that were there at the start, so a key that is deleted and stored again is not seen twice.
func (m *Map) Range(f func(key, value any) bool) {
	for _, e := range m.appendEntries(make([]*entry, 0, 64)) {
		if !f(e.key, e.value) {
			return
		}
	}
}

//go:nosplit
func (m *Map) appendEntries(entries []*entry) []*entry {
	for _, e := range m.entries {
		entries = append(entries, e)
	}
	return entries
}
