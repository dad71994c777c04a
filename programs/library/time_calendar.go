// Dates, zones, layouts and durations.
package main

import (
	"fmt"
	"math/rand/v2"
	"time"
)

func main() {
	york, _ := time.LoadLocation("America/New_York")
	for _, t := range []time.Time{
		{},
		time.Date(2024, 2, 30, 25, -1, 0, 120_000_000, time.UTC),
		time.Date(2011, 3, 13, 2, 15, 0, 0, york),
		time.Date(2011, 11, 6, 1, 15, 0, 0, york),
		time.Date(20011, 7, 1, 0, 0, 0, 0, york),
		time.Date(-12, 1, 1, 12, 0, 0, 1, time.FixedZone("", -3723)),
	} {
		year, week := t.ISOWeek()
		fmt.Println(t, t.Unix(), t.Weekday(), t.YearDay(), year, week, t.IsDST())
		fmt.Println(t.Format("Monday Jan _2 __2 '06 3:4:5.000pm Z07:00:00"), t.AddDate(0, 1, 1), t.Round(7*time.Hour))
		text, err := t.MarshalJSON()
		fmt.Printf("%s %v %#v\n", text, err, t)
	}
	fmt.Println(time.Date(2020, 7, 1, 0, 0, 0, 0, york).ZoneBounds())
	fmt.Println(time.Date(2020, 3, 8, 3, 0, 0, 0, york).ZoneBounds())
	fmt.Println(time.Date(1700, 7, 1, 0, 0, 0, 0, york).ZoneBounds())
	fmt.Println(time.LoadLocation("america/new_york"))

	for _, c := range [][2]string{
		{time.RFC3339, "2020-02-29T1:02:03,5+05:30"},
		{time.RFC3339, "2021-02-29T01:02:03Z"},
		{time.RFC1123, "Sat, 01 Jan 2011 00:00:00 EDT"},
		{time.RFC822, "01 jul 68 00:00 GMT+3"},
		{time.Kitchen, "12:30AM"},
		{time.Kitchen, "13:30PM"},
		{"2006 002", "2020 366"},
		{time.DateOnly, "2020/01/01"},
		{time.DateOnly, "2020-01-01 é"},
	} {
		fmt.Println(time.ParseInLocation(c[0], c[1], york))
	}
	for _, text := range []string{"1h2m3.004s", "-1.5µs", ".5m", "0", "", "3", "3d", "2562048h", "-9223372036854775808ns"} {
		fmt.Println(time.ParseDuration(text))
	}
	fmt.Println(time.Time{}.Sub(time.Unix(0, 0)), (-90 * time.Second).Round(time.Minute))

	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		t := time.Unix(random.Int64N(1e10), random.Int64N(1e9)).In(york)
		parsed, err := time.Parse(time.RFC3339Nano, t.Format(time.RFC3339Nano))
		d := time.Duration(random.Int64() >> random.IntN(63))
		if again, _ := time.ParseDuration(d.String()); err != nil || !parsed.Equal(t) || again != d || t.Add(d).Sub(t) != d {
			fmt.Println("no round trip:", t, d)
		}
	}
}
