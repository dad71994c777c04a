package context

import "time"

type CancelFunc func()
type CancelCauseFunc func(cause error)

// A cancelCtx is in the set of the contexts that its nearest cancelable ancestor must cancel. The //go:nosplit functions
// change that tree atomically.
type cancelCtx struct {
	Context
	done       chan struct{} // made when first asked for
	err, cause error
	owner      *cancelCtx
	children   map[Context]struct{} // each is a *cancelCtx; with this key, the set costs what it does in Go
	next       *cancelCtx           // among those that have just ended
	timer      *time.Timer
	unhook     func() bool // undoes a registration with a parent's own AfterFunc method
	then       func()      // what AfterFunc starts
}

// As a key, this finds the nearest cancelCtx, through contexts of any type.
type nearestKey struct{}

func (c *cancelCtx) Value(key any) any {
	if key == (nearestKey{}) {
		return c
	}
	return c.Context.Value(key)
}

func (c *cancelCtx) Err() error     { return c.err }
func (c *cancelCtx) String() string { return describe(c.Context) + ".WithCancel" }

//go:nosplit
func (c *cancelCtx) Done() <-chan struct{} {
	if c.done == nil && c.err != nil {
		c.done = alreadyDone
	} else if c.done == nil {
		c.done = make(chan struct{})
	}
	return c.done
}

// The channel of every context that ended before anyone asked for one.
var alreadyDone = closedChannel()

func closedChannel() chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}

func Cause(c Context) error {
	err := c.Err()
	if nearest, ok := c.Value(nearestKey{}).(*cancelCtx); ok && err != nil && nearest.cause != nil {
		return nearest.cause
	}
	return err
}

// follow makes c end when parent does.
func (c *cancelCtx) follow(parent Context) {
	checkParent(parent)
	c.Context = parent
	done := parent.Done()
	if done == nil {
		return
	}
	select {
	case <-done:
		c.inherit()
		return
	default:
	}
	// A context of the user's that lies between may have a channel of its own.
	if nearest, ok := parent.Value(nearestKey{}).(*cancelCtx); ok && nearest.done == done {
		if !nearest.adopt(c) {
			c.inherit()
		}
	} else if hooked, ok := parent.(interface{ AfterFunc(func()) func() bool }); ok {
		c.unhook = hooked.AfterFunc(c.inherit)
	} else {
		go func() {
			select {
			case <-done:
				c.inherit()
			case <-c.Done():
			}
		}()
	}
}

func (c *cancelCtx) inherit() { c.cancel(c.Context.Err(), Cause(c.Context)) }

//go:nosplit
func (c *cancelCtx) adopt(child *cancelCtx) bool {
	if c.err != nil {
		return false
	}
	if c.children == nil {
		c.children = map[Context]struct{}{}
	}
	child.owner, c.children[child] = c, struct{}{}
	return true
}

// end marks c and all below it in one step, so that whoever sees one ended sees them all so. It returns those that it
// marked, linked by next, in front of ended.
//
//go:nosplit
func (c *cancelCtx) end(err, cause error, ended *cancelCtx) *cancelCtx {
	if c.err != nil {
		return ended
	}
	if c.owner != nil {
		delete(c.owner.children, c)
		c.owner = nil
	}
	if c.err, c.cause = err, cause; c.done != nil {
		close(c.done)
	}
	for child := range c.children {
		ended = child.(*cancelCtx).end(err, cause, ended)
	}
	c.children, c.next = nil, ended
	return c
}

func (c *cancelCtx) cancel(err, cause error) {
	if err == nil {
		panic("context: internal error: missing cancel error")
	} else if cause == nil {
		cause = err
	}
	for ended := c.end(err, cause, nil); ended != nil; ended, ended.next = ended.next, nil {
		if ended.timer != nil {
			ended.timer.Stop()
		}
		if ended.unhook != nil {
			ended.unhook()
		}
		if then := ended.then; then != nil {
			ended.then = nil
			go then()
		}
	}
}

func WithCancel(parent Context) (ctx Context, cancel CancelFunc) {
	c := new(cancelCtx)
	c.follow(parent)
	return c, func() { c.cancel(Canceled, nil) }
}

func WithCancelCause(parent Context) (ctx Context, cancel CancelCauseFunc) {
	c := new(cancelCtx)
	c.follow(parent)
	return c, func(cause error) { c.cancel(Canceled, cause) }
}

func AfterFunc(ctx Context, f func()) (stop func() bool) {
	c := &cancelCtx{then: f}
	c.follow(ctx)
	return func() bool {
		stopped := c.then != nil
		c.then = nil
		c.cancel(Canceled, nil)
		return stopped
	}
}

type timerCtx struct {
	cancelCtx
	deadline time.Time
}

func (c *timerCtx) Deadline() (deadline time.Time, ok bool) { return c.deadline, true }

func (c *timerCtx) String() string {
	return describe(c.Context) + ".WithDeadline(" + c.deadline.String() + " [" + time.Until(c.deadline).String() + "])"
}

func WithTimeout(parent Context, timeout time.Duration) (Context, CancelFunc) {
	return WithDeadlineCause(parent, time.Now().Add(timeout), nil)
}

func WithTimeoutCause(parent Context, timeout time.Duration, cause error) (Context, CancelFunc) {
	return WithDeadlineCause(parent, time.Now().Add(timeout), cause)
}

func WithDeadline(parent Context, d time.Time) (Context, CancelFunc) {
	return WithDeadlineCause(parent, d, nil)
}

func WithDeadlineCause(parent Context, d time.Time, cause error) (Context, CancelFunc) {
	checkParent(parent)
	if earlier, ok := parent.Deadline(); ok && earlier.Before(d) {
		return WithCancel(parent)
	}
	c := &timerCtx{deadline: d}
	c.follow(parent)
	if left := time.Until(d); left <= 0 {
		c.cancel(DeadlineExceeded, cause)
	} else if c.timer = time.AfterFunc(left, func() { c.cancel(DeadlineExceeded, cause) }); c.err != nil {
		c.timer.Stop()
	}
	return c, func() { c.cancel(Canceled, nil) }
}
