#!/bin/sh
# Writes the man page or a shell's completions from the program's own help, so that neither can fall behind it.
# Usage: describe.sh PROGRAM man|bash|zsh|fish OUTPUT
set -eu
program=$1
here=$(dirname -- "$0")

overview=$("$program" --help)
help=$(
  printf '@version %s\n@command\n%s\n' "$("$program" --version)" "$overview"
  for command in $(printf '%s\n' "$overview" | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'); do
    printf '@command %s\n' "$command"
    "$program" "$command" --help
  done
  echo @rules
  "$program" rules
)
printf '%s\n' "$help" | awk -f "$here/help.awk" -f "$here/$2.awk" >"$3"
