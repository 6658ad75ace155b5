package capture

import (
	"regexp"
	"strings"

	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// censor keeps the secret out of the report, even if a player has pasted it in as a name.
type censor struct {
	spellings *regexp.Regexp // nil without a secret
}

func newCensor(s secret.Secret) censor {
	if s.IsZero() {
		return censor{}
	}
	return censor{regexp.MustCompile("(?i)" + strings.Join(strings.Split(s.Reveal(), ""), "[^[:alnum:]]*"))}
}

func (c censor) finds(text string) bool { return c.spellings != nil && c.spellings.MatchString(text) }

func (c censor) hide(text string) string {
	if c.spellings == nil {
		return text
	}
	return c.spellings.ReplaceAllLiteralString(text, "(the secret)")
}

// name returns a name that is safe to show.
func (c censor) name(name string) string { return c.hide(wire.CleanName(name)) }
