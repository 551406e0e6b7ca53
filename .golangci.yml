version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, revive, rowserrcheck, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # Many errors are whole sentences that users read.
      checks: [all, -ST1005]
    revive:
      enable-default-rules: true
      rules:
        - name: error-strings
          disabled: true
formatters:
  enable: [gofmt]
