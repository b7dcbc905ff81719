# shellcheck shell=bash
# What the package tests share. It leaves them in an empty folder, beside a repository to audit.
# shellcheck disable=SC2154 # The test sets `build`, the folder of a program to compare with.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
cp -R "$root/testdata/backends" repository

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# expect TEXT PART
expect() { [[ $1 == *"$2"* ]] || fail "expected \`$2\` in: $1"; }

# check_prefix PREFIX ZSH_FOLDER
check_prefix() {
  local prefix=$1 file output status=0
  for file in man/man1/willrun.1 bash-completion/completions/willrun fish/vendor_completions.d/willrun.fish \
    doc/willrun/copyright doc/willrun/docs/commands.md "zsh/$2/_willrun"; do
    [[ -s $prefix/share/$file ]] || fail "$prefix has no share/$file"
  done
  [[ $("$prefix/bin/willrun" --version) == "$("$build/willrun" --version)" ]] || fail "$prefix has another version"
  output=$("$prefix/bin/willrun" check repository --as-of 2026-08-22) || status=$?
  [[ $status == 1 ]] || fail "the audit by $prefix ended with $status"
  [[ $output == "$("$build/willrun" check repository --as-of 2026-08-22)" ]] || fail "$prefix finds something else"
  expect "$output" '[missing-path]'
}
