package math

func archCeil(x float64) float64
func archExp(x float64) float64
func archFloor(x float64) float64
func archHypot(p, q float64) float64
func archLog(x float64) float64
func archMax(x, y float64) float64
func archMin(x, y float64) float64
func archTrunc(x float64) float64

// Go's compiler makes one instruction of each of these.

func FMA(x, y, z float64) float64
func RoundToEven(x float64) float64
