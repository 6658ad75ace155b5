package settings

import (
	"fmt"
	"strings"
	"unicode"
)

// With returns the file's text with one setting changed and every other line as it was. The setting's lines keep their
// place and their spelling of the key; without one, it gets a line at the end. An empty value brings back the default.
func With(file string, key Key, value string) (string, error) {
	spelt, err := spell(key, value)
	if err != nil {
		return "", err
	}
	lines, found := strings.Split(file, "\n"), false
	for i, line := range lines { // all of them, or an earlier one would count in place of an empty value
		if name, _, isSetting := strings.Cut(line, "="); isSetting && key.isSetBy(name+"=1") {
			lines[i], found = name+"="+spelt, true
		}
	}
	if file = strings.Join(lines, "\n"); found || value == "" {
		return file, nil
	}
	if file != "" && !strings.HasSuffix(file, "\n") {
		file += "\n"
	}
	return file + string(key) + " =" + spelt + "\n", nil
}

func (k Key) isSetBy(line string) bool {
	found, _ := readFile(line)
	return found[k].inFile()
}

// spell returns what stands behind the "=", in quotes only if it would not read back without them.
func spell(key Key, value string) (string, error) {
	if value == "" {
		return "", nil
	}
	for _, spelt := range []string{" " + value, ` "` + value + `"`} {
		found, _ := readFile(string(key) + " =" + spelt)
		if e := found[key]; e.text == value && !e.endsInRemark() && !strings.ContainsFunc(value, unicode.IsControl) {
			return spelt, nil
		}
	}
	return "", fmt.Errorf("%s cannot hold this value of %s: leave out its quotes and control characters", FileName, key)
}
