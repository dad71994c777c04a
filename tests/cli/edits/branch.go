package main

type order struct{ id, cents int }

var suspect, latest *order

func caseVariable(i int) int {
	o := order{i, 3 * i} // edit: only that branch
	if i%50 == 0 {
		suspect = &o
		return 0
	}
	return o.cents
}

func caseTwoBranches(i int) int {
	o := &order{i, 3 * i} // edit: only that branch
	switch i % 50 {
	case 0:
		suspect = o
	case 1:
		latest = o
	}
	return o.cents
}

//go:noinline
func audit(o *order) {
	if o.id%50 == 0 {
		suspect = o
	}
}

func caseInCallee(i int) int {
	o := order{i, 3 * i} // edit: only that branch
	audit(&o)
	return o.cents
}

func caseSecondRoute(i int) int {
	o := order{i, 3 * i} // no edit: Store values
	if i%50 == 0 {
		suspect = &o
	}
	latest = &o
	return o.cents
}

func caseBothArms(i int) int {
	o := order{i, 3 * i} // no edit
	if i%50 == 0 {
		suspect = &o
	} else {
		latest = &o
	}
	return o.cents
}

func caseWrittenInBranch(i int) int {
	o := order{i, 3 * i} // no edit
	if i%50 == 0 {
		suspect = &o
		o.cents = 0
	}
	return o.cents
}

func caseBranchInLoop(i int) int {
	o := order{i, 3 * i} // no edit
	for k := range 9 {
		if k%2 == 0 {
			suspect = &o
		}
	}
	return o.cents
}
