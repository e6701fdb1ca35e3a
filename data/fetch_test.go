package data

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const payload = "the whole of the file"

// serve returns a listing whose only address is a loopback server, which answers with each handler in turn.
func serve(t *testing.T, handlers ...http.HandlerFunc) (listing, fetcher, *atomic.Int32) {
	requests := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(requests.Add(1)), len(handlers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	l := listing{mirrors: []string{server.URL + "/"}, files: []download{{"set.gz", fmt.Sprintf("%x", sha256.Sum256([]byte(payload)))}}}
	return l, fetcher{transport: server.Client().Transport, timeout: time.Minute}, requests
}

func whole(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(payload)) }

func altered(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("a sign-in page")) }

func half(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(payload)))
	_, _ = w.Write([]byte(payload[:9]))
}

func stall(w http.ResponseWriter, r *http.Request) {
	half(w, r)
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func wantEmpty(t *testing.T, folder string) {
	t.Helper()
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		t.Errorf("%s was left behind", entries[0].Name())
	}
}

func TestFetchRetriesMendsAndThenLeavesAlone(t *testing.T) {
	l, f, requests := serve(t, http.NotFound, half, whole)
	var done, total int64
	f.progress = func(_ string, d, t int64) { done, total = d, t }
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "set.gz"), []byte("damaged"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(f.fetch(t.Context(), l, folder), f.fetch(t.Context(), l, folder)); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(filepath.Join(folder, "set.gz"))
	if string(got) != payload || requests.Load() != 3 || done != total || int(done) != len(payload) {
		t.Errorf("got %q after %d requests, at %d of %d", got, requests.Load(), done, total)
	}
}

func TestAFailedFetchLeavesNothingAndSaysWhereToPutACopy(t *testing.T) {
	for cause, handler := range map[string]http.HandlerFunc{"404": http.NotFound, "SHA-256": altered, "EOF": half, "no data for": stall} {
		l, f, _ := serve(t, handler)
		if cause == "no data for" {
			f.timeout = 30 * time.Millisecond
		}
		folder := t.TempDir()
		if err := f.fetch(t.Context(), l, folder); err == nil || !strings.Contains(err.Error(), cause) ||
			!strings.Contains(err.Error(), folder) {
			t.Errorf("%s: got %v", cause, err)
		}
		wantEmpty(t, folder)
	}
}

func TestACancelledFetchLeavesNothing(t *testing.T) {
	l, f, _ := serve(t, stall)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.progress = func(string, int64, int64) { cancel() }
	folder := t.TempDir()
	if err := f.fetch(ctx, l, folder); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantEmpty(t, folder)
}
