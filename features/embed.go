// Package features holds the rules of the protocol as Gherkin. README.md is the guide for readers.
package features

import "embed"

// Files holds the feature files, one folder a subject.
//
//go:embed */*.feature
var Files embed.FS
