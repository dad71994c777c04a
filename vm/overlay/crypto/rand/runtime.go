package rand

import "internal/rt"

func fatal(message string) { rt.Fatal(message) }
