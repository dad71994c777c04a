package maps

func clone(m any) any
