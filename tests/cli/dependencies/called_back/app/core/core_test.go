package core_test

import (
	"fmt"
	"testing"

	"example.com/app/core"
	"example.com/plugin/far"
)

type ignorer struct{}

func (ignorer) Put(*core.Item) {}

func TestThroughADependency(t *testing.T) {
	core.Source{}.Emit(ignorer{}, 1)
	if got := fmt.Sprint(far.Collect()); got != "[11 12]" {
		t.Error(got)
	}
}
