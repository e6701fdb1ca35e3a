# A tag such as v0.2.0 builds the packages for the three systems, and drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        include:
          # Built on Debian 12, whichever Ubuntu the runner has, so that the program runs on older C libraries.
          - { system: linux, runner: ubuntu-24.04, container: "buildpack-deps:bookworm" }
          - { system: windows, runner: ubuntu-24.04 }
          - { system: macos, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - if: matrix.container
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v5
        with:
          # The latest patch: go.mod's version would be taken as it stands.
          go-version: "1.26.x"
          check-latest: true
      - name: Check that the tag is the program's version
        run: grep -qxF "Version = \"${GITHUB_REF_NAME#v}\"" FyneApp.toml
      - run: mkdir release
      - if: matrix.system == 'linux'
        run: |
          make package
          mv dist/Kronoscope.tar.xz release/kronoscope-linux-amd64.tar.xz
          tar -C dist -cJf release/kronoscope-headless-linux-amd64.tar.xz kronoscope-headless
      - if: matrix.system == 'windows'
        run: |
          make windows
          zip -j release/kronoscope-windows-amd64.zip dist/kronoscope.exe LICENSE
      - if: matrix.system == 'macos'
        run: |
          make package
          ditto -c -k --keepParent dist/Kronoscope.app "release/kronoscope-macos-$(go env GOARCH).zip"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: release/*
          if-no-files-found: error

  draft:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes release/*
        env:
          GH_TOKEN: ${{ github.token }}
