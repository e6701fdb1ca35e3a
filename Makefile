# make run opens the window and make test runs the tests. Each first installs the
# system packages that it lacks, or prints the line that would.

GO ?= go
LINT_VERSION := v2.15.0
FYNE_VERSION := v1.7.4
NEED := GO='$(GO)' sh packaging/need.sh

.PHONY: run build static package windows test test-quick test-race test-window test-monkey test-windows test-neon test-long lint bench screenshots clean

run: build
	./kronoscope $(ARGS)

build:
	@$(NEED) build run
	$(GO) build -o kronoscope .

# One file with no OpenGL and no C library: every command but the window.
static:
	CGO_ENABLED=0 $(GO) build -tags ci -ldflags '-s -w' -o dist/kronoscope-headless .

# The package for this system, in dist, and on Linux the static binary: Fyne does not
# compile for macOS without cgo. fyne rewrites FyneApp.toml, so it is put back afterwards.
# fyne leaves a given executable as it is, so the oldest macOS is set here: that which Go itself needs.
OLDEST_MACOS := -mmacosx-version-min=12.0
FOR_PACKAGE := $(if $(filter Darwin,$(shell uname -s)),CGO_CFLAGS='-O2 -g $(OLDEST_MACOS)' CGO_LDFLAGS='$(OLDEST_MACOS)')
package: $(if $(filter Linux,$(shell uname -s)),static)
	@$(NEED) build package
	$(FOR_PACKAGE) $(GO) build -ldflags '-s -w' -o dist/kronoscope .
	cp FyneApp.toml dist/FyneApp.toml
	$(GO) run fyne.io/tools/cmd/fyne@$(FYNE_VERSION) package --executable dist/kronoscope; \
		status=$$?; mv dist/FyneApp.toml FyneApp.toml; exit $$status
	for made in Kronoscope.tar.* Kronoscope.app; do if [ -e "$$made" ]; then rm -rf "dist/$$made"; mv "$$made" dist; fi; done

FOR_WINDOWS := GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc

# A console program, so that the commands can print.
windows:
	@$(NEED) windows
	$(FOR_WINDOWS) $(GO) build -ldflags '-s -w' -o dist/kronoscope.exe .

# $(call testsNamed,WORD) lists the folders that have a test with WORD in its name.
testsNamed = $(sort $(dir $(shell grep -rlE '^func Test[[:alnum:]_]*$(1)' --include='*_test.go' .)))

test: test-quick test-race test-window

test-quick:
	@$(NEED) build test
	$(GO) test ./...

# Tests that share work between goroutines have Race in their names. Only their
# packages are built, and the ci tag leaves out Fyne's OpenGL driver, whose C would
# otherwise be compiled a second time for the race detector.
test-race:
	@$(NEED) build
	$(GO) test -race -tags ci -run Race $(call testsNamed,Race)
	$(GO) test -race ./model/internal/team

# The real window, on an X server of the test's own.
test-window:
	@$(NEED) build run window
	$(GO) test -tags e2e -run E2E $(call testsNamed,E2E)
	$(GO) test -tags e2e -run Monkey ./ui

# Ten minutes of random use. A freeze over a second fails it, so it needs a quiet machine.
SEED ?= 1
test-monkey:
	@$(NEED) build run window
	$(GO) test -tags e2e -run Monkey -count 1 -timeout 30m -v ./ui -monkey 10m -monkey-seed $(SEED)

# The Windows build under Wine: the command line, the code that keeps files, and the window.
test-windows: windows
	@$(NEED) build run window wine
	$(FOR_WINDOWS) sh packaging/wine.sh $(GO) test -tags wine -ldflags -checklinkname=0 -exec wine -p 1 -timeout 30m ./app ./data ./ui/internal/library ./ui/internal/session
	sh packaging/wine.sh $(GO) test -tags e2e -run Wine -count 1 ./ui -windows-program $(CURDIR)/dist/kronoscope.exe

test-neon:
	@$(NEED) arm
	GOARCH=arm64 CGO_ENABLED=0 $(GO) test -exec qemu-aarch64 ./model/internal/kernel
	GOARCH=arm64 CGO_ENABLED=0 $(GO) test -exec qemu-aarch64 ./model/train -run KeepTheirBits/neon

# Full-size runs that check the published figures. Those on ETH-80, COIL-20 and the
# super-resolution photographs need KRONOSCOPE_TEST_DATA.
test-long:
	@$(NEED) build test
	$(GO) test -tags long -run Long -p 1 -timeout 3h -v ./...

bench:
	$(GO) test -run '^$$' -bench . -p 1 ./...

screenshots: build
	docs/images/make.sh ./kronoscope

lint:
	@$(NEED) build
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) build ./...
	$(GO) vet -tags e2e,long ./...
	$(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION) run
	cd model/internal/kernel/gen && $(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION) run

clean:
	rm -rf kronoscope dist
