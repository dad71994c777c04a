package inner

var table = map[string]int{"k": 1}

func Get(key string) int { return table[key] }
