package app

import (
	"encoding/json"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// Results go to standard output. Progress and warnings go to standard error.

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the result as one JSON object")
}

func printJSON[T any](cmd *cobra.Command, result T) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

func warn(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrf("warning: "+format+"\n", args...)
}

// progress is a bar on standard error, drawn only if that is a terminal.
type progress struct {
	terminal *os.File
	bar      *progressbar.ProgressBar
	total    int64
}

func newProgress(cmd *cobra.Command) *progress {
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progress{terminal: file}
	}
	return &progress{}
}

// show moves the bar. A total of 0 is not known.
func (p *progress) show(stage string, done, total int64) {
	if p.terminal == nil {
		return
	}
	if total <= 0 {
		total = -1 // a spinner
	}
	if p.bar == nil || total != p.total {
		p.close()
		p.total, p.bar = total, progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	p.bar.Describe(stage)
	_ = p.bar.Set64(done) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
