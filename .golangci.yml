version: "2"
run:
  tests: true
  build-tags: [e2e, long]
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocritic:
      disabled-checks:
        - captLocal # matrices keep the papers' capital letters
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofumpt]
  settings:
    gofumpt:
      module-path: kronoscope
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
