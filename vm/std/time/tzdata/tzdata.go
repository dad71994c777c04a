// Package tzdata asks for a copy of the time zone database in the program. goesc always carries one.
package tzdata
