package sync

// No operation but Range calls Go code, so each is atomic without a lock.
type Map struct {
	entries map[any]any
	_       [5]uintptr
}

func (m *Map) Load(key any) (value any, ok bool) {
	value, ok = m.entries[key]
	return value, ok
}

func (m *Map) Store(key, value any) { m.Swap(key, value) }
func (m *Map) Delete(key any)       { delete(m.entries, key) }
func (m *Map) Clear()               { clear(m.entries) }

//go:nosplit
func (m *Map) Swap(key, value any) (previous any, loaded bool) {
	if m.entries == nil {
		m.entries = map[any]any{}
	}
	previous, loaded = m.entries[key]
	m.entries[key] = value
	return previous, loaded
}

//go:nosplit
func (m *Map) LoadOrStore(key, value any) (actual any, loaded bool) {
	if actual, loaded = m.entries[key]; loaded {
		return actual, true
	}
	m.Swap(key, value)
	return value, false
}

//go:nosplit
func (m *Map) LoadAndDelete(key any) (value any, loaded bool) {
	value, loaded = m.entries[key]
	delete(m.entries, key)
	return value, loaded
}

//go:nosplit
func (m *Map) CompareAndSwap(key, old, new any) (swapped bool) {
	if current, ok := m.entries[key]; !ok || current != old {
		return false
	}
	m.entries[key] = new
	return true
}

//go:nosplit
func (m *Map) CompareAndDelete(key, old any) (deleted bool) {
	if current, ok := m.entries[key]; !ok || current != old {
		return false
	}
	delete(m.entries, key)
	return true
}

// Range goes over the keys that were there at the start, so that one that is deleted and stored again is not seen twice.
func (m *Map) Range(f func(key, value any) bool) {
	for _, key := range m.appendKeys(make([]any, 0, 16)) {
		if value, ok := m.entries[key]; ok && !f(key, value) {
			return
		}
	}
}

//go:nosplit
func (m *Map) appendKeys(keys []any) []any {
	for key := range m.entries {
		keys = append(keys, key)
	}
	return keys
}
