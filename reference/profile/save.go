package profile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/coopspec/reference/message"
)

// Format is the version of the save file that is written. Every earlier one must stay readable.
const Format = 1

type saveFile struct {
	Format int               `json:"format"`
	Values map[string]*int32 `json:"values"`
}

func encodeSave(values Values) []byte {
	file := saveFile{Format, map[string]*int32{}}
	for hash, value := range values {
		if value != 0 {
			file.Values[hash.String()] = &value
		}
	}
	text, _ := json.MarshalIndent(file, "", "  ") // cannot fail for these types
	return append(text, '\n')
}

// decodeFile refuses all that the next write would lose, such as an unknown field.
func decodeFile[File saveFile | poolsFile](text string, format int, file *File) error {
	var head struct{ Format int }
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	if head.Format > format {
		return fmt.Errorf("%w: it has format %d, and this one reads format %d", ErrNewer, head.Format, format)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(file); err != nil {
		return fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	return nil
}

func decodeSave(text string) (Values, error) {
	var file saveFile
	if err := decodeFile(text, Format, &file); err != nil {
		return nil, err
	}
	if file.Format < 1 || file.Values == nil {
		return nil, fmt.Errorf(`%w (it lacks "format" or "values")`, ErrDamaged)
	}
	return decodeValues(file.Values)
}

func decodeValues(named map[string]*int32) (Values, error) {
	values := Values{}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		number, _ := strconv.ParseUint(name, 16, 32) // the comparison is the stricter check
		hash := message.Hash(number)
		if hash.String() != name || named[name] == nil {
			return nil, fmt.Errorf("%w (%.12q is not eight lower-case hex digits with a number)", ErrDamaged, name)
		}
		values[hash] = *named[name]
	}
	return values, nil
}
