package assets

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed credits/*.md
var credits embed.FS

// Credits returns the authors and licences of all that is built in, as Markdown.
func Credits() string {
	var text strings.Builder
	pages, _ := fs.Glob(credits, "credits/*.md") // embedded files cannot fail to be read
	for _, name := range pages {
		page, _ := credits.ReadFile(name)
		text.Write(page)
		text.WriteString("\n")
	}
	return text.String()
}
