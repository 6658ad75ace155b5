version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, testifylint, unconvert, unparam, usetesting]
  settings:
    errcheck:
      # A report that cannot be printed has nowhere to say so.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        reference-imports-nothing-below:
          files: ["**/reference/**", "!$test"]
          deny:
            - { pkg: example.com/coopspec/relay, desc: imports point up the layout }
            - { pkg: example.com/coopspec/conformance, desc: imports point up the layout }
            - { pkg: example.com/coopspec/cmd, desc: imports point up the layout }
        relay-cannot-open-a-message:
          files: ["**/relay/**", "!$test"]
          list-mode: lax
          allow: [example.com/coopspec/reference/wire, example.com/coopspec/reference/node]
          deny:
            - { pkg: example.com/coopspec/reference, desc: of the reference a relay needs only wire and node }
            - { pkg: example.com/coopspec/conformance, desc: imports point up the layout }
        judges-import-no-rules:
          files: ["**/conformance/peer/**", "**/conformance/steps/**", "**/conformance/rooms/ledger/**", "!$test"]
          list-mode: lax
          allow:
            - example.com/coopspec/reference/wire
            - example.com/coopspec/reference/secret
            - example.com/coopspec/reference/envelope
            - example.com/coopspec/reference/eddsa
            - example.com/coopspec/reference/message
            - example.com/coopspec/reference/adapter
            - example.com/coopspec/reference/node$
          deny:
            - { pkg: example.com/coopspec/reference, desc: a judge shares only the codecs }
            - { pkg: example.com/coopspec/relay, desc: a judge shares only the codecs }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [example.com/coopspec]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
