#!/usr/bin/env bash
# Makes a release's packages from a copy of this checkout, and installs them into fresh environments as a user would.
# They are built without optimization, which takes a third of the time. Usage: release_test.sh BUILD_FOLDER
set -euo pipefail
build=$(cd -- "$1" && pwd)
# shellcheck source=tests/package/checks.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/checks.sh"
unset "${!GIT_@}"
export WILLRUN_HOME=maker/willrun WILLRUN_BUILD_TYPE=None GIT_CONFIG_GLOBAL=$scratch/gitconfig
export PRE_COMMIT_HOME=$scratch/pre-commit UV_CACHE_DIR=$scratch/uv UV_OFFLINE=1 PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1
# The wheel and the install from git compile the same files, in different folders.
export TMPDIR=$scratch CCACHE_DIR=$scratch/ccache CCACHE_BASEDIR=$scratch CMAKE_CXX_COMPILER_LAUNCHER=ccache
git config --global user.name test
git config --global user.email test@example.invalid
tools=$root/build/tools/packaging/bin

commit_all() { git -C "$1" init -q -b main && git -C "$1" add -A && git -C "$1" commit -qm all; }

# quietly COMMAND...
quietly() { "$@" >log 2>&1 || fail "$* failed: $(tail -n 40 log)"; }

# What a new user does: install, `init`, and a commit that leaves a script out of a filter.
refuse_a_first_commit() (
  cp -R repository project
  commit_all project
  PATH=$scratch/wheel/bin:$tools:$PATH
  cd project
  expect "$(willrun init)" 'added the hook'
  expect "$(<.github/workflows/willrun.yml)" "uses: maker/willrun@v"
  pre-commit install >/dev/null
  echo make >ci/extra.sh
  printf 'on: {pull_request: {paths: [.github/**]}}\njobs: {a: {runs-on: ubuntu-latest, steps: [%s]}}\n' \
    '{uses: actions/checkout@v7}, {run: bash ci/extra.sh}' >.github/workflows/extra.yml
  git add -A
  if output=$(git commit -m extra 2>&1); then fail "the commit was accepted: $output"; fi
  expect "$output" '[missing-path]'
)

mkdir -p source/build
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null -T - --ignore-failed-read -c |
  tar -C source -x
commit_all source
ln -s "$root/build/tools" source/build/tools

for what in native conda index; do quietly source/scripts/package "$what" dist; done
(cd dist && sha256sum --quiet --check SHA256SUMS)
[[ $(wc -l <dist/SHA256SUMS) == 7 ]] || fail "the release has other files: $(ls dist)"
expect "$(<dist/willrun.rb)" "$(sha256sum dist/willrun-*[0-9].[0-9].tar.gz | cut -d ' ' -f 1)"
ruby -c dist/willrun.rb >/dev/null

started=$SECONDS
"$tools/python" -m venv wheel
quietly wheel/bin/pip install dist/*.whl
refuse_a_first_commit
echo "from the wheel to a refused commit: $((SECONDS - started)) s"
check_prefix wheel site-functions
expect "$(file wheel/bin/willrun)" 'statically linked'
expect "$("$tools/uvx" --python "$tools/python" --from dist/*.whl willrun rules 2>&1)" missing-path

# The hook takes what a release holds.
mkdir -p "home/releases/download"
ln -s "$scratch/dist" "home/releases/download/v$("$build/willrun" --version | cut -d ' ' -f 2)"
git -C source remote add origin "file://$scratch/home"
expect "$(source/scripts/hook rules)" missing-path
expect "$(file source/build/hook/willrun)" 'statically linked'

quietly micromamba create --yes --prefix "$scratch/conda" --override-channels \
  --channel "file://$scratch/source/build/package-conda" --channel conda-forge willrun
check_prefix conda site-functions

# With no index to take scikit-build-core from, the environment sees the one that is installed.
"$tools/python" -m venv --system-site-packages from-git
quietly from-git/bin/pip install --no-build-isolation -C cmake.build-type=None -C build-dir=build/package-native \
  "git+file://$scratch/source"
check_prefix from-git site-functions
echo "release_test: passed"
