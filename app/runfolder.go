package app

// This file finds the runs that a path stands for: a run file, a sweep, or any folder of runs.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"kronoscope/model/explore"
	"kronoscope/model/train"
)

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// archivesIn lists the files of a folder that may be runs.
func archivesIn(dir string) (paths []string) {
	files, _ := os.ReadDir(dir) // one that cannot be read holds no runs
	for _, file := range files {
		if !file.IsDir() && filepath.Ext(file.Name()) == ".npz" {
			paths = append(paths, filepath.Join(dir, file.Name()))
		}
	}
	return paths
}

// runInputs is what [checkOutput] protects of these paths. Of a folder that is no sweep, only the runs are read.
func runInputs(paths ...string) (inputs []string) {
	for _, path := range paths {
		if isFolder(path) && !explore.IsFolder(path) {
			inputs = append(inputs, archivesIn(path)...)
		} else {
			inputs = append(inputs, path)
		}
	}
	return inputs
}

func openSweep(cmd *cobra.Command, dir string) (*explore.Folder, error) {
	folder, err := explore.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	for _, text := range folder.Warnings {
		warn(cmd, "%s", text)
	}
	return folder, nil
}

// openRuns reads the runs at path for a table. In a folder, a damaged file costs only itself.
func openRuns(cmd *cobra.Command, path string) ([]*train.Run, error) {
	if !isFolder(path) {
		r, err := train.Open(path)
		return []*train.Run{r}, err
	}
	files := archivesIn(path)
	if explore.IsFolder(path) {
		folder, err := openSweep(cmd, path)
		if err != nil {
			return nil, err
		}
		files = nil
		for _, c := range folder.Cells {
			if c.Run != nil {
				files = append(files, filepath.Join(path, c.File()))
			}
		}
	}
	var runs []*train.Run
	for _, file := range files {
		switch r, err := openForTable(file); {
		case err == nil:
			runs = append(runs, r)
		case !errors.Is(err, train.ErrNotRun):
			warn(cmd, "%v", err)
		}
	}
	if runs == nil {
		return nil, fmt.Errorf("%s holds no runs", path)
	}
	return runs, nil
}

// openForTable leaves out the weights, unless the run has yet to be measured or its untrained model stands on its layers.
func openForTable(path string) (*train.Run, error) {
	r, err := train.OpenRecord(path)
	if err != nil || r.Result != nil && r.Data.Below == nil {
		return r, err
	}
	return train.Open(path)
}
