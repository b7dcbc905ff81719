#!/usr/bin/env bash
# Installs a finished build in each way that we offer, outside the checkout, and audits a repository with each copy.
# Usage: package_test.sh BUILD_FOLDER
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(cd -- "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "package_test: $*" >&2
  exit 1
}

# expect TEXT PART
expect() { [[ $1 == *"$2"* ]] || fail "expected \`$2\` in: $1"; }

check_prefix() {
  local prefix=$1 file output status=0
  for file in man/man1/willrun.1 bash-completion/completions/willrun fish/vendor_completions.d/willrun.fish \
    doc/willrun/copyright doc/willrun/docs/commands.md "zsh/$2/_willrun"; do
    [[ -s $prefix/share/$file ]] || fail "$prefix has no share/$file"
  done
  [[ $("$prefix/bin/willrun" --version) == "willrun $version" ]] || fail "$prefix has another version"
  output=$("$prefix/bin/willrun" check repository --as-of 2026-08-22) || status=$?
  [[ $status == 1 ]] || fail "the audit by $prefix ended with $status"
  [[ $output == "$("$build/willrun" check repository --as-of 2026-08-22)" ]] || fail "$prefix finds something else"
  expect "$output" '[missing-path]'
}

# complete_in_bash WORD...: what Tab offers for the last word.
complete_in_bash() {
  COMP_WORDS=(willrun "$@") COMP_CWORD=$#
  _willrun
  echo " ${COMPREPLY[*]} "
}

complete_in_fish() {
  fish --no-config -c "source $share/fish/vendor_completions.d/willrun.fish; complete -C 'willrun $*'"
}

check_manuals() {
  local page command option bash_words fish_words zsh_part zsh_file=$share/zsh/site-functions/_willrun
  page=$(groff -man -Tascii -ww -P-cbou -rLL=200n "$share/man/man1/willrun.1" 2>warnings)
  [[ ! -s warnings ]] || fail "the man page has warnings: $(<warnings)"
  zsh -n "$zsh_file"
  # shellcheck source=/dev/null
  source "$share/bash-completion/completions/willrun"
  expect "$(complete_in_bash '')" ' check plan '
  for command in $(complete_in_bash ''); do
    bash_words=$(complete_in_bash "$command" -)
    fish_words=$(complete_in_fish "$command" -)
    zsh_part=$(sed -n "/arguments,$command)/,/;;\$/p" "$zsh_file")
    for option in $("$build/willrun" "$command" --help | grep -oE '^ +(-\w, *)?--[a-z-]+' | grep -oE -e '--.*'); do
      expect "$bash_words" " $option "
      expect "$fish_words" "$option"$'\t'
      expect "$zsh_part" "${option}["
      expect "$page" " $option"
    done
  done
  expect "$(complete_in_bash check --format s)" ' sarif '
  expect "$(complete_in_bash check --fail-on '')" ' error warning note never '
  expect "$(complete_in_bash -C here rules missing-p)" ' missing-path '
  expect "$(complete_in_fish check --rule dead)" dead-path
}

cp -R "$root/testdata/backends" repository
cmake --install "$build" --prefix installed >/dev/null
cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages" >cpack.log || fail "$(<cpack.log)"
version=$(dpkg-deb --field packages/*.deb Version)
dpkg-deb --extract packages/*.deb deb
mkdir tarball
tar -xzf packages/*.tar.gz -C tarball --strip-components=1

check_prefix installed site-functions
check_prefix deb/usr vendor-completions
check_prefix tarball site-functions
expect "$(dpkg-deb --field packages/*.deb Depends)" libre2
expect "$(file tarball/bin/willrun)" 'statically linked'
share=installed/share
check_manuals
echo "package_test: passed"
