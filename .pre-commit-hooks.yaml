# A commit that only deletes a file gives pre-commit no name to pass, so both hooks always run and ask git themselves.
- id: willrun
  name: willrun
  description: Refuse a commit that keeps GitHub Actions jobs from testing their files. Builds willrun on first use.
  language: script
  entry: scripts/hook check --staged --since HEAD
  always_run: true
  pass_filenames: false

- id: willrun-system
  name: willrun
  description: The same check, with the willrun that is on PATH.
  language: system
  entry: willrun check --staged --since HEAD
  always_run: true
  pass_filenames: false
