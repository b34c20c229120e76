version: "2"

run:
  allow-parallel-runners: true
  build-tags: [desktop, production, webkit2_41, webdriver]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - fatcontext
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - sqlclosecheck
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        # Names explain themselves; a comment is for what a name cannot say.
        - { name: exported, disabled: true }
    staticcheck:
      # Errors are sentences for people (ST1005), and comments on exported names are optional.
      checks: [all, -ST1005, -ST1020, -ST1021, -ST1022]
    testifylint:
      disable: [require-error]
    thelper:
      test: { begin: false }
      benchmark: { begin: false }
      tb: { begin: false }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - { linters: [revive], text: "^error-strings:" }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [baton]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
