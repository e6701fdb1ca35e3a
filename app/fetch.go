package app

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"kronoscope/data"
)

func fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch [NAME]",
		Short: "Download a data set, or list the catalogue",
		Long: `Download a data set into your cache, checked by SHA-256, so that --data NAME
opens it. With no name, list the catalogue.`,
		Args: arguments(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var names []cobra.Completion
			for _, entry := range data.Catalogue() {
				names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Title))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listCatalogue(cmd, *asJSON)
		}
		return fetch(cmd, args[0], *asJSON)
	}
	return cmd
}

func fetch(cmd *cobra.Command, name string, asJSON bool) error {
	entry, err := data.Find(name)
	if err != nil {
		return usageError{err}
	}
	bar := newProgress(cmd)
	err = data.Fetch(cmd.Context(), entry.Name, bar.show)
	bar.close()
	if err != nil {
		return err
	}
	entry.Cached = !entry.Embedded
	if asJSON {
		return printJSON(cmd, entry)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s (%s) is %s: open it with --data %s\n", entry.Title, entry.Credit, availability(entry),
		entry.Name)
	return err
}

func listCatalogue(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, struct {
			Datasets []data.Entry `json:"datasets"`
		}{data.Catalogue()})
	}
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, entry := range data.Catalogue() {
		fmt.Fprintf(w, "%s\t%d of %v\t%s\t%s\n", entry.Name, entry.Count, entry.Size, availability(entry), entry.Credit)
	}
	return w.Flush()
}

func availability(entry data.Entry) string {
	switch {
	case entry.Embedded:
		return "built in"
	case entry.Cached:
		return "downloaded"
	}
	return "not downloaded"
}
