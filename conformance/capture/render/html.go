package render

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"strings"

	"example.com/coopspec/conformance/capture"
	"example.com/coopspec/conformance/report"
)

//go:embed page.html
var page string

// HTML writes the report as one page that has no script and fetches nothing.
func HTML(out io.Writer, r *capture.Report) error {
	t, err := template.New("").Funcs(template.FuncMap{
		"style": report.Style, "overview": overview, "verdict": verdict, "title": title, "frames": frames, "count": count,
		"join": strings.Join, "trafficRow": trafficRow, "lastDigest": lastDigest, "flagLines": flagLines,
		"usedPools": usedPools, "poolLine": poolLine,
		"trafficHeadings": func() []string { return trafficHeadings },
		"timeline":        func(room *capture.Room) timeline { return timelineOf(room, r.Seconds) },
		"when":            func(m capture.Moment) string { return fmt.Sprintf("%v #%d", m.Seconds, m.Frame) },
	}).Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(out, r)
}
