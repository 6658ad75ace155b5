package adapter_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
)

const (
	schemaPath = "../../spec/adapter.schema.json"
	guidePath  = "../../docs/writing-an-adapter.md"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func validate(t *testing.T, line []byte) error {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	require.NoError(t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(line))
	require.NoError(t, err)
	return schema.Validate(value)
}

func TestTheGuidesLinesFitTheSchemaAndTheTypes(t *testing.T) {
	lines := regexp.MustCompile(`(?m)^([<>]) (\{.*)$`).FindAllStringSubmatch(read(t, guidePath), -1)
	require.NotEmpty(t, lines)
	for i, line := range lines {
		require.NoError(t, validate(t, []byte(line[2])), line[0])
		var into any = &adapter.Reply{}
		if line[1] == ">" {
			into = &adapter.Command{}
		} else if i == 0 {
			into = &adapter.Hello{}
		}
		decoder := json.NewDecoder(strings.NewReader(line[2]))
		decoder.DisallowUnknownFields()
		assert.NoError(t, decoder.Decode(into), line[0])
	}
}

func TestTheSchemaRefusesBadLines(t *testing.T) {
	for _, line := range []string{`{}`, `{"do": "fly"}`, `{"do": "set"}`, `{"do": "set", "hash": "1"}`, `{"ok": true, "vaule": 1}`, `{"adapter": 2, "capabilities": []}`} {
		assert.Error(t, validate(t, []byte(line)), line)
	}
}

func TestTheSchemaAndTheGuideNameEveryCapabilityAndTheSchemaEveryField(t *testing.T) {
	hello, err := json.Marshal(adapter.Hello{Adapter: adapter.Version, Capabilities: adapter.Capabilities})
	require.NoError(t, err)
	require.NoError(t, validate(t, hello))
	for _, capability := range adapter.Capabilities {
		assert.Contains(t, read(t, guidePath), "`"+capability+"`")
	}

	schema := read(t, schemaPath)
	var check func(reflect.Type)
	check = func(kind reflect.Type) {
		for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
			kind = kind.Elem()
		}
		for i := 0; kind.Kind() == reflect.Struct && i < kind.NumField(); i++ {
			if name, _, _ := strings.Cut(kind.Field(i).Tag.Get("json"), ","); name != "-" {
				assert.Contains(t, schema, `"`+name+`": {`, kind.Name())
				check(kind.Field(i).Type)
			}
		}
	}
	check(reflect.TypeFor[adapter.Hello]())
	check(reflect.TypeFor[adapter.Command]())
	check(reflect.TypeFor[adapter.Reply]())
}

func TestHashesAndRulesSurviveTheirText(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1)
	for range 200 {
		var (
			hash, back adapter.Hash
			modes      message.Modes
		)
		fuzzer.Fuzz(&hash)
		text, err := hash.MarshalText()
		require.NoError(t, err)
		require.NoError(t, back.UnmarshalText(text))
		assert.Equal(t, hash, back)

		fuzzer.Fuzz(&modes)
		for i := range modes {
			modes[i] %= message.Pool + 1
		}
		read, err := adapter.ParseRules(modes.String()).Over(message.Modes{})
		require.NoError(t, err)
		assert.Equal(t, modes, read)
		assert.Equal(t, adapter.RulesOf(modes), adapter.ParseRules(modes.String()))
	}
}

func FuzzParseRules(f *testing.F) {
	f.Add("keys pool, rupees own")
	f.Fuzz(func(t *testing.T, text string) {
		if modes, err := adapter.ParseRules(text).Over(message.DefaultModes()); err == nil {
			assert.Subset(t, adapter.RulesOf(modes), adapter.ParseRules(text))
		}
	})
}
