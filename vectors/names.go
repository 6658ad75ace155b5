package vectors

import (
	"strings"

	"example.com/coopspec/reference/wire"
)

type namesFile struct {
	Cleaning []cleaning `json:"cleaning"`
}

type cleaning struct {
	about
	Limit   int      `json:"limit"`
	Bytes   hexBytes `json:"bytes"`
	Cleaned hexBytes `json:"cleaned"`
}

func names() namesFile {
	becomes := func(name, rule, text, cleaned string) cleaning {
		return cleaning{good(name, rule), wire.MaxName, hexBytes(text), hexBytes(cleaned)}
	}
	stays := func(name, rule, text string) cleaning { return becomes(name, rule, text, text) }
	m := func(count int) string { return strings.Repeat("m", count) }
	errorText := func(name string, size int) cleaning {
		return cleaning{good(name, "name.error-text"), wire.MaxErrorText, hexBytes("\x1b" + m(size-1)), hexBytes("?" + m(59))}
	}
	const replaced, invalid, kept, cut = "name.question-mark", "name.invalid-bytes", "name.kept", "name.cut"
	return namesFile{[]cleaning{
		stays("empty", kept, ""),
		stays("characters of 1 to 4 bytes", kept, "Mê\u6d77\U0001f5dd"),
		stays("spaces and a combining mark", kept, "  Ine\u0302s "),
		stays("invisible but allowed", kept, "\u200b\u2028\u2029\ufeff"),
		stays("next to the control characters", kept, " ~\u00a0"),
		stays("next to the reordering characters", kept, "\u061b\u061d\u200d\u2010\u202f\u2065\u206a"),
		stays("the replacement character", kept, "M\ufffdra"),
		becomes("control characters", replaced, "\x00a\x1fb\x7fc\u0080d\u009f", "?a?b?c?d?"),
		becomes("direction marks", replaced, "\u061ca\u200eb\u200f", "?a?b?"),
		becomes("embeddings and overrides", replaced, "\u202a\u202b\u202c\u202d\u202e", "?????"),
		becomes("isolates", replaced, "\u2066\u2067\u2068\u2069", "????"),
		becomes("stray bytes", invalid, "M\x80r\xff", "M?r?"),
		becomes("an overlong form", invalid, "\xc1\x8dira", "??ira"),
		becomes("a surrogate", invalid, "M\xed\xb0\x81a", "M???a"),
		becomes("beyond U+10FFFF", invalid, "M\xf4\x91\x80\x80", "M????"),
		becomes("a character cut short", invalid, "M\xe6\xb5ra", "M??ra"),
		becomes("a character cut short at the end", invalid, "M\xf0\x9f\x97", "M???"),
		stays("24 bytes", "name.length", m(24)),
		becomes("25 bytes", cut, m(25), m(24)),
		stays("a last character that just fits", cut, m(21)+"\u6d77"),
		becomes("a last character that does not fit", cut, m(22)+"\u6d77m", m(22)),
		becomes("replaced before it is measured", cut, m(23)+"\u202e", m(23)+"?"),
		errorText("an ERROR's text of 60 bytes", 60),
		errorText("an ERROR's text of 61 bytes", 61),
	}}
}
