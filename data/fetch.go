package data

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Fetch downloads a data set of the Catalogue into the user's cache. Files that
// are there already, with the right SHA-256, are left alone.
func Fetch(ctx context.Context, name string, progress Progress) error {
	l, listed := lookUp(name)
	if !listed {
		return errNotListed(name)
	}
	if l.Embedded {
		return nil
	}
	folder, err := l.folder()
	if err != nil {
		return fmt.Errorf("there is no cache folder to download into: %w", err)
	}
	f := fetcher{transport: http.DefaultTransport, timeout: 30 * time.Second, pause: time.Second, progress: progress}
	if testing.Testing() {
		f.transport, f.pause = offline{}, 0
	}
	return f.fetch(ctx, l, folder)
}

// offline keeps every test binary, of whatever package, from the public addresses.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("tests do not use the network")
}

type fetcher struct {
	transport http.RoundTripper
	timeout   time.Duration // the longest wait for the next byte
	pause     time.Duration // before the second attempt; it grows with each
	progress  Progress
}

const (
	fetchAttempts = 3
	maxDownload   = 2 << 30
)

func (f fetcher) fetch(ctx context.Context, l listing, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, file := range l.files {
		if file.intact(folder) {
			continue
		}
		err := f.fetchFile(ctx, l.mirrors, file, folder)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			names := make([]string, len(l.files))
			for i, file := range l.files {
				names[i] = file.name
			}
			return fmt.Errorf("could not download %s: %w\nTo do it by hand, get %s from %s and put the copy in %s",
				l.Title, err, strings.Join(names, ", "), l.mirrors[0], folder)
		}
	}
	return nil
}

func (d download) intact(folder string) bool {
	file, err := os.Open(filepath.Join(folder, d.name))
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == d.sha256
}

func (f fetcher) fetchFile(ctx context.Context, mirrors []string, file download, folder string) (err error) {
	for attempt := range fetchAttempts {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(attempt) * f.pause):
		}
		for _, mirror := range mirrors {
			err = f.attempt(ctx, mirror+file.name, file, folder)
			if err == nil {
				return nil
			}
		}
	}
	return err
}

// attempt downloads under a temporary name, and renames the file once its hash is right.
func (f fetcher) attempt(ctx context.Context, address string, file download, folder string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(f.timeout, func() { cancel(fmt.Errorf("no data for %v", f.timeout)) })
	defer timer.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	// Otherwise a .gz file that is served as "gzip-encoded" would be unpacked on the way.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := (&http.Client{Transport: f.transport}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", address, response.Status)
	}

	download, err := createPartial(folder)
	if err != nil {
		return err
	}
	defer os.Remove(download.Name())
	hash := sha256.New()
	counter := &byteCounter{report: func(done int64) {
		timer.Reset(f.timeout)
		f.progress.report("Downloading "+file.name, done, max(response.ContentLength, 0))
	}}
	_, err = io.Copy(io.MultiWriter(download, hash, counter), io.LimitReader(response.Body, maxDownload))
	if err := errors.Join(err, download.Close()); err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != file.sha256 {
		return fmt.Errorf("%s: its SHA-256 is %s, not %s", address, got, file.sha256)
	}
	return rename(download.Name(), filepath.Join(folder, file.name))
}

// byteCounter is a writer that only counts.
type byteCounter struct {
	done   int64
	report func(done int64)
}

func (c *byteCounter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	c.report(c.done)
	return len(p), nil
}
