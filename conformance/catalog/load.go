package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

var (
	ruleName  = regexp.MustCompile(`^[a-z]+\.[a-z0-9-]+$`)
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

// folders are in reading order: the bytes come before what is done with them.
var folders = []string{"wire", "relay", "session", "sync", "pools", "menu"}

// Load reads every FOLDER/NAME.feature, and refuses a suite that breaks the conventions of features/README.md.
func Load(files fs.FS) (*Catalog, error) {
	paths, err := fs.Glob(files, "*/*.feature")
	if err != nil {
		return nil, err
	}
	c := &Catalog{}
	for _, file := range paths {
		source, err := fs.ReadFile(files, file)
		if err != nil {
			return nil, err
		}
		rules, err := parseFile(file, source)
		if err != nil {
			return nil, fmt.Errorf("features/%s: %w", file, err)
		}
		c.Rules = append(c.Rules, rules...)
	}
	place := func(r *Rule) int { return slices.Index(folders, path.Dir(r.File)) }
	slices.SortStableFunc(c.Rules, func(a, b *Rule) int { return cmp.Compare(place(a), place(b)) })
	return c, c.checkUnique()
}

func (c *Catalog) checkUnique() error {
	seen := map[string]bool{}
	for _, rule := range c.Rules {
		names := []string{rule.Name}
		for _, s := range rule.Scenarios {
			names = append(names, s.Name, s.ID)
		}
		for _, name := range names {
			if seen[name] {
				return fmt.Errorf("features/%s: the name %q is used twice; give an outline's name a placeholder", rule.File, name)
			}
			seen[name] = true
		}
	}
	return nil
}

// featureFile is a file being read.
type featureFile struct {
	path    string
	lines   []string
	subject Subject
	pickles []*messages.Pickle
	starts  []int                     // first lines of all rules, backgrounds, scenarios, examples and rows
	steps   map[string]*messages.Step // by id
}

func parseFile(path string, source []byte) ([]*Rule, error) {
	ids := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(bytes.NewReader(source), ids)
	if err != nil {
		return nil, err
	}
	if document.Feature == nil {
		return nil, errors.New("there is no Feature")
	}
	f := featureFile{
		path: path, lines: strings.Split(string(source), "\n"),
		pickles: gherkin.Pickles(*document, path, ids), steps: map[string]*messages.Step{},
	}
	for _, tag := range document.Feature.Tags {
		if subject := Subject(tag.Name[1:]); slices.Contains(subjects, subject) {
			f.subject = subject
		}
	}
	if f.subject == "" {
		return nil, fmt.Errorf("the Feature needs one of the tags %v", subjects)
	}
	return f.rules(document.Feature)
}

func (f *featureFile) rules(feature *messages.Feature) ([]*Rule, error) {
	var parsed []*messages.Rule
	for _, child := range feature.Children {
		switch {
		case child.Scenario != nil:
			return nil, fmt.Errorf("line %d: a scenario must stand under a Rule", child.Scenario.Location.Line)
		case child.Background != nil:
			f.noteSteps(child.Background.Steps)
		default:
			parsed = append(parsed, child.Rule)
			f.noteRule(child.Rule)
		}
	}
	f.starts = append(f.starts, len(f.lines)+1)

	rules := make([]*Rule, len(parsed))
	for i, source := range parsed {
		end := len(f.lines) + 1
		if i+1 < len(parsed) {
			end = firstLine(parsed[i+1].Location, parsed[i+1].Tags)
		}
		var err error
		if rules[i], err = f.rule(source, end); err != nil {
			return nil, fmt.Errorf("line %d: %w", source.Location.Line, err)
		}
	}
	return rules, nil
}

func firstLine(location *messages.Location, tags []*messages.Tag) int {
	if len(tags) > 0 {
		location = tags[0].Location
	}
	return int(location.Line)
}

func (f *featureFile) noteSteps(steps []*messages.Step) {
	for _, step := range steps {
		f.steps[step.Id] = step
	}
}

// noteRule records where the rule's parts start. A Background is not a part: it belongs to the head above it.
func (f *featureFile) noteRule(rule *messages.Rule) {
	f.starts = append(f.starts, firstLine(rule.Location, rule.Tags))
	for _, child := range rule.Children {
		if child.Background != nil {
			f.noteSteps(child.Background.Steps)
			continue
		}
		f.noteSteps(child.Scenario.Steps)
		f.starts = append(f.starts, firstLine(child.Scenario.Location, child.Scenario.Tags))
		for _, examples := range child.Scenario.Examples {
			f.starts = append(f.starts, firstLine(examples.Location, examples.Tags))
			for _, row := range examples.TableBody {
				f.starts = append(f.starts, int(row.Location.Line))
			}
		}
	}
}

// part returns the lines from first to the start of the next part.
func (f *featureFile) part(first int) span {
	next, _ := slices.BinarySearch(f.starts, first+1)
	return span{first, f.starts[next]}
}

func (f *featureFile) rule(source *messages.Rule, end int) (*Rule, error) {
	tags := source.Tags
	if len(tags) != 2 || !ruleName.MatchString(tags[0].Name[1:]) || Basis(tags[1].Name[1:]).Meaning() == "" {
		return nil, errors.New("a Rule needs two tags: a name such as @join.capacity, then @promised, @needed, @observed or @correction")
	}
	first := firstLine(source.Location, tags)
	rule := &Rule{
		Name: tags[0].Name[1:], Basis: Basis(tags[1].Name[1:]), Sentence: source.Name, Subject: f.subject,
		File: f.path, Line: int(source.Location.Line), Text: strings.TrimRight(strings.Join(f.lines[first-1:end-1], "\n"), " \r\n"),
	}
	heads := []span{f.part(1), f.part(first)}
	for _, child := range source.Children {
		if child.Scenario == nil {
			continue
		}
		for _, pickle := range f.pickles {
			if pickle.AstNodeIds[0] != child.Scenario.Id {
				continue
			}
			s, err := f.scenario(rule, pickle, slices.Concat(heads, f.partsOf(child.Scenario, pickle)))
			if err != nil {
				return nil, err
			}
			rule.Scenarios = append(rule.Scenarios, s)
		}
	}
	if len(rule.Scenarios) == 0 {
		return nil, errors.New("the Rule has no example")
	}
	return rule, nil
}

// partsOf returns the scenario's own lines and, for an outline, the head of the pickle's Examples and its row.
func (f *featureFile) partsOf(source *messages.Scenario, pickle *messages.Pickle) []span {
	parts := []span{f.part(firstLine(source.Location, source.Tags))}
	for _, examples := range source.Examples {
		for _, row := range examples.TableBody {
			if slices.Contains(pickle.AstNodeIds, row.Id) {
				parts = append(parts, f.part(firstLine(examples.Location, examples.Tags)), f.part(int(row.Location.Line)))
			}
		}
	}
	return parts
}

func (f *featureFile) scenario(rule *Rule, pickle *messages.Pickle, own []span) (*Scenario, error) {
	slug := strings.Trim(notInSlug.ReplaceAllString(strings.ReplaceAll(strings.ToLower(pickle.Name), "'", ""), "-"), "-")
	s := &Scenario{Rule: rule, Name: pickle.Name, ID: rule.Name + "/" + slug, Line: int(pickle.Location.Line), file: f.lines, own: own}
	for _, tag := range pickle.Tags {
		switch name := tag.Name[1:]; {
		case slices.Contains(needs, Need(name)):
			s.needs = append(s.needs, Need(name))
		case name != rule.Name && name != string(rule.Basis) && name != string(rule.Subject):
			return nil, fmt.Errorf("unknown tag %s; a scenario can need %v", tag.Name, needs)
		}
	}
	for _, step := range pickle.Steps {
		source := f.steps[step.AstNodeIds[0]]
		s.Steps = append(s.Steps, Step{
			Text: source.Keyword + step.Text, Line: int(source.Location.Line), SetUp: step.Type == messages.PickleStepType_CONTEXT,
		})
	}
	if len(s.Steps) == 0 {
		return nil, fmt.Errorf("the scenario %q has no step", s.Name)
	}
	return s, nil
}
