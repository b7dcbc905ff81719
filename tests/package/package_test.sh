#!/usr/bin/env bash
# Installs a finished build in each way that we offer, outside the checkout, and audits a repository with each copy.
# Usage: package_test.sh BUILD_FOLDER
set -euo pipefail
build=$(cd -- "$1" && pwd)
# shellcheck source=tests/package/checks.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/checks.sh"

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
  expect "$(complete_in_bash check --format = l)" ' lintrunner '
  expect "$(complete_in_bash check --with '')" ' shellcheck pyflakes '
  expect "$(complete_in_bash check --fail-on '')" ' error warning note never '
  expect "$(complete_in_bash -C here rules missing-p)" ' missing-path '
  expect "$(complete_in_fish check --rule dead)" dead-path
}

cmake --install "$build" --prefix installed >/dev/null
cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages" >cpack.log || fail "$(<cpack.log)"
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
