// Package steps holds what the step definitions beneath it share. Those are grouped by concept, import no package of
// rules, and wait only through their network, so that a step cannot tell simulation from UDP.
package steps

import (
	"regexp"
	"slices"
	"sync"

	"github.com/cucumber/godog"
)

// godog would compile each pattern again for every scenario.
var compiled sync.Map

// Define binds a handler to the steps whose whole text matches pattern.
func Define[Handler any](sc *godog.ScenarioContext, pattern string, handler Handler) {
	re, ok := compiled.Load(pattern)
	if !ok {
		re, _ = compiled.LoadOrStore(pattern, regexp.MustCompile("^"+pattern+"$"))
	}
	sc.Step(re, handler)
}

// Filter returns the elements to keep, in a new slice.
func Filter[Element any](all []Element, keep func(Element) bool) []Element {
	return slices.DeleteFunc(slices.Clone(all), func(e Element) bool { return !keep(e) })
}
