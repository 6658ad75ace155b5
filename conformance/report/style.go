package report

import "html/template"

// Style returns the style sheet that all of conform's pages share.
func Style() template.CSS { return template.CSS(pageStyle) }
