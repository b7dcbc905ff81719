# A commit that only deletes a file gives pre-commit no name to pass, so both hooks always run and ask git themselves.
# The stages have their old names, because pre-commit before 3.2, as in Debian 12, refuses the new ones.
- id: willrun
  name: willrun
  description: Refuse a commit that keeps GitHub Actions jobs from testing their files. Fetches willrun on first use.
  language: script
  entry: scripts/hook check --staged --since HEAD
  always_run: true
  pass_filenames: false
  stages: [commit, merge-commit, manual]

- id: willrun-system
  name: willrun
  description: The same check, with the willrun that is on PATH.
  language: system
  entry: willrun check --staged --since HEAD
  always_run: true
  pass_filenames: false
  stages: [commit, merge-commit, manual]
