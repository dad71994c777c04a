package runtime

import (
	"internal/rt"
	"unsafe"
)

// A watch is what the heap keeps for an object with a finalizer, until it finds the object unreachable.
type watch struct {
	finalizer any
	// call calls a function of the finalizer's type.
	call func(fn unsafe.Pointer, args, results *unsafe.Pointer)
	// argumentType is the object's descriptor, if the finalizer takes an interface.
	argumentType uintptr
}

// The two words of an interface.
type interfaceWords struct {
	typ  uintptr
	data unsafe.Pointer
}

func wordsOf(value any) interfaceWords { return *(*interfaceWords)(unsafe.Pointer(&value)) }

// checkFinalizer ends the program unless the arguments suit SetFinalizer.
func checkFinalizer(obj, finalizer any) (call func(fn unsafe.Pointer, args, results *unsafe.Pointer), takesInterface bool)

func setFinalizer(obj any, w *watch)
func newResults(fn any) []unsafe.Pointer
func addCleanup(object unsafe.Pointer, cleanup func()) (ticket uint64)
func stopCleanup(ticket uint64)
func takeFinalizer() (w *watch, object unsafe.Pointer)
func takeCleanup() func()

// backlog counts the finalizers and cleanups that are due.
func backlog() int

// keepPace lets the goroutines that run finalizers and cleanups catch up. In Go they have threads of their own; here a
// busy program could add work faster than their turns get through it.
func keepPace() {
	const longestBacklog = 256
	if backlog() > longestBacklog {
		rt.Yield()
	}
}

// SetFinalizer has finalizer(obj) called, on another goroutine, once a collection finds obj unreachable. The object
// then lives on until it is unreachable again. A nil finalizer removes the one that was set.
func SetFinalizer(obj any, finalizer any) {
	call, takesInterface := checkFinalizer(obj, finalizer)
	var w *watch
	if call != nil {
		rt.BeginUncounted()
		w = &watch{finalizer: finalizer, call: call}
		rt.EndUncounted()
		if takesInterface {
			w.argumentType = wordsOf(obj).typ
		}
	}
	setFinalizer(obj, w)
	if w != nil {
		keepPace()
	}
}

// A Cleanup is a pending call of AddCleanup.
type Cleanup struct {
	ticket uint64
}

// AddCleanup has cleanup(arg) called, on another goroutine, once the object that ptr points into has been freed.
func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) Cleanup {
	if ptr == nil {
		panic("runtime.AddCleanup: ptr is nil")
	}
	if same, ok := any(arg).(*T); ok && same == ptr {
		panic("runtime.AddCleanup: ptr is equal to arg, cleanup will never run")
	}
	keepPace()
	// Go boxes the argument, in at least 16 bytes, and makes a closure.
	rt.Match(max(16, int(unsafe.Sizeof(arg))))
	return Cleanup{addCleanup(unsafe.Pointer(ptr), func() { cleanup(arg) })}
}

// Stop cancels the cleanup, unless its object has already been found unreachable.
func (c Cleanup) Stop() { stopCleanup(c.ticket) }

// The machine starts these two when a collection has found work for them.

func runFinalizers() {
	for w, object := takeFinalizer(); w != nil; w, object = takeFinalizer() {
		w.finalize(object)
	}
}

func runCleanups() {
	for cleanup := takeCleanup(); cleanup != nil; cleanup = takeCleanup() {
		cleanup()
	}
}

func (w *watch) finalize(object unsafe.Pointer) {
	boxed := interfaceWords{w.argumentType, object}
	argument := unsafe.Pointer(&boxed)
	if w.argumentType == 0 {
		argument = unsafe.Pointer(&boxed.data)
	}
	w.call(wordsOf(w.finalizer).data, &argument, unsafe.SliceData(newResults(w.finalizer)))
}
