version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB,*testing.B"}]
        - name: error-return
        - name: indent-error-flow
        - name: var-declaration
  exclusions:
    generated: disable
    paths: ['\.pb\.go$', 'oas_\w+_gen\.go$']
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
