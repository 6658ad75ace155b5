package spec_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/features"
	"example.com/coopspec/spec"
)

func rules(t *testing.T) []*catalog.Rule {
	suite, err := catalog.Load(features.Files)
	require.NoError(t, err)
	return suite.Rules
}

func TestEveryRuleHasAPageAndEveryPromiseIsOnTheMap(t *testing.T) {
	for _, rule := range rules(t) {
		var pages []string
		for _, page := range spec.Pages() {
			if len(page.Passages(rule.Name)) > 0 {
				pages = append(pages, page.Name)
			}
		}
		assert.True(t, slices.ContainsFunc(pages, func(page string) bool { return page != spec.MapPage }), "%s is on no page", rule.Name)
		if rule.Basis == catalog.Promised {
			assert.Contains(t, pages, spec.MapPage, rule.Name)
		}
	}
}

func TestEveryRuleThatADocOrACommentNamesExists(t *testing.T) {
	var names, families []string
	for _, rule := range rules(t) {
		family, _, _ := strings.Cut(rule.Name, ".")
		names, families = append(names, rule.Name), append(families, family)
	}
	name := `(?:` + strings.Join(families, "|") + `)\.[a-z][a-z0-9-]+`
	mentions := map[string]*regexp.Regexp{"md": regexp.MustCompile("`" + name + "`"), "go": regexp.MustCompile(`//.*\b[Rr]ules? .*`)}

	project, found := os.DirFS(".."), 0
	require.NoError(t, fs.WalkDir(project, ".", func(path string, _ fs.DirEntry, err error) error {
		mention := mentions[path[strings.LastIndex(path, ".")+1:]]
		if err != nil || mention == nil {
			return err
		}
		text, err := fs.ReadFile(project, path)
		for _, named := range regexp.MustCompile(`\b`+name).FindAllString(strings.Join(mention.FindAllString(string(text), -1), " "), -1) {
			found++
			assert.True(t, slices.Contains(names, named) || strings.HasSuffix(named, ".go") || strings.HasSuffix(named, ".json"), "%s names %s", path, named)
		}
		return err
	}))
	assert.Greater(t, found, len(names))
}

func TestEveryRuleIsMarkedInTheCode(t *testing.T) {
	var code strings.Builder
	for _, folder := range []string{"../reference", "../relay"} {
		files := os.DirFS(folder)
		require.NoError(t, fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			text, err := fs.ReadFile(files, path)
			code.Write(text)
			return err
		}))
	}
	marks := strings.Join(regexp.MustCompile(`(?m)//.*$`).FindAllString(code.String(), -1), " ")
	marked := regexp.MustCompile(`[a-z]+\.[a-z0-9-]*[a-z0-9]`).FindAllString(marks, -1)
	for _, rule := range rules(t) {
		assert.True(t, slices.Contains(marked, rule.Name), "no comment names the rule %s", rule.Name)
	}
}
