package testing

import (
	"internal/rt"
	"time"
)

// If its first iteration were charged for compiling, a benchmark could use up its time there, and report that one.
type highPrecisionTime int64

func highPrecisionTimeNow() highPrecisionTime { return highPrecisionTime(rt.BenchmarkTime()) }

func highPrecisionTimeSince(start highPrecisionTime) time.Duration {
	return time.Duration(highPrecisionTimeNow() - start)
}
