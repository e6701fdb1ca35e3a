package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"kronoscope/data/internal/limit"
)

var (
	jsonStart = regexp.MustCompile(`^\s*(\{|\[\s*(\{|$))`)
	jsonAside = regexp.MustCompile("^\\s*(#|//|```)") // a comment or a Markdown fence
)

// object is a JSON object whose values are kept as they are written.
type object map[string]json.RawMessage

// jsonRecords reads JSON objects, one after another or in a list, as rows below a header of the
// first one's keys. An object that stands alone gives a row of each key and its value.
func jsonRecords(in *lines) ([][]string, error) {
	var text []byte
	for l, more := in.next(); more && len(text) <= limit.PictureBytes; l, more = in.next() {
		if !jsonAside.Match(l.text) {
			text = append(append(text, l.text...), '\n')
		}
	}
	objects, err := decodeObjects(bytes.TrimSpace(text))
	if err != nil || len(objects) == 0 {
		return nil, errors.Join(in.err(), err)
	}
	keys := slices.Sorted(maps.Keys(objects[0]))
	var records [][]string
	if len(objects) == 1 {
		for _, key := range keys {
			records = append(records, []string{key, objects[0].text(key)})
		}
		return records, nil
	}
	if len(objects) > maxFields/max(len(keys), 1) {
		return nil, errTooManyFields
	}
	for _, o := range objects {
		record := make([]string, len(keys))
		for i, key := range keys {
			record[i] = o.text(key)
		}
		records = append(records, record)
	}
	return append([][]string{keys}, records...), in.err()
}

func decodeObjects(text []byte) ([]object, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if text[0] == '[' {
		_, _ = decoder.Token() // it is that bracket
	}
	var objects []object
	for decoder.More() && len(objects) <= limit.Items {
		var o object
		if err := decoder.Decode(&o); err != nil {
			return nil, fmt.Errorf("JSON object %d: %w", len(objects)+1, err)
		}
		objects = append(objects, o)
	}
	return objects, nil
}

// text returns a string without its quotes, nothing for null, and any other value as it is written.
func (o object) text(key string) string {
	var s string
	if err := json.Unmarshal(o[key], &s); err != nil {
		return string(o[key])
	}
	return s
}
