package study

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"kronoscope/model/superres"
)

// dictionaryCost is about how many multiplications an epoch of sparse coding is worth.
const dictionaryCost = 3e10

// dictionaryJob learns Table III's baseline. It has no checkpoints, being short.
type dictionaryJob struct {
	photographs, file string
	epochs            int
}

// dictionaryJob returns the job, unless no experiment wants it or its data is missing.
func (s *Study) dictionaryJob() (dictionaryJob, bool) {
	patches := s.Loaded(Train69)
	if !slices.Contains(s.Experiments, SuperResolution) || patches.Data == nil {
		return dictionaryJob{}, false
	}
	epochs := s.Scale.shorten(superres.DictionaryEpochs)
	name := fmt.Sprintf("%s-dictionary-%d-%s.npz", Train69.Name, epochs, patches.fingerprint)
	return dictionaryJob{locate(s.DataDir, Train69.spellings), filepath.Join(s.store.dir, name), epochs}, true
}

func (j dictionaryJob) do(ctx context.Context, advance func(share float64)) error {
	return unpacked(j.photographs, func(folder string) error {
		progress := func(stage string, done, total int64) {
			if stage == superres.LearningStage {
				advance(float64(done) / float64(total))
			}
		}
		d, err := superres.LearnDictionary(ctx, folder, superres.Options{Epochs: j.epochs, Seed: 1, Threads: 1}, progress)
		if err != nil {
			return err
		}
		return d.Save(j.file)
	})
}

// Dictionary returns the dictionary of sparse coding, or nil if it is yet to be learned.
func (s *Study) Dictionary() *superres.Dictionary {
	j, wanted := s.dictionaryJob()
	if !wanted {
		return nil
	}
	d, _ := superres.OpenDictionary(j.file) // one that cannot be read is learned again
	return d
}
