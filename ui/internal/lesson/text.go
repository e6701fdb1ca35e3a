package lesson

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// decode reads text as editors save it: UTF-8 or UTF-16, with or without a byte
// order mark, or else Windows-1252, and with any kind of line end.
func decode(raw []byte) string {
	guess := unicode.UTF8
	// A lesson starts in ASCII, so UTF-16 has a zero in its first two bytes.
	switch zero := bytes.IndexByte(raw, 0); {
	case zero == 0:
		guess = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case zero == 1:
		guess = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case !utf8.Valid(raw):
		guess = charmap.Windows1252
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(guess.NewDecoder()), raw) // decoders replace what they cannot read
	return plain.Replace(norm.NFC.String(string(text)))
}

var plain = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "", "\u200b", "", "\x1a", "")

// tidy puts single spaces between words.
func tidy(line string) string { return strings.Join(strings.Fields(line), " ") }

// splitList splits a list at commas and spaces, in lower case.
func splitList(list string) []string {
	return strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(strings.ToLower(list)))
}

// numeral mends what a keyboard or a word processor does to a number.
var numeral = strings.NewReplacer(",", ".", "−", "-", "–", "-")
