# shellcheck shell=bash
# What the scripts share: installing packages and building. All of it writes to standard error only.
# It keeps to bash 3.2, which macOS has.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
release=$root/build/release

has_program() { command -v "$1" >/dev/null; }

has_apt() { has_program apt-get && has_program dpkg-query; }

uses_brew() { ! has_apt && has_program brew; }

# PACKAGE:PROGRAM is satisfied by that program on PATH, wherever it came from.
# shellcheck disable=SC2034 # The scripts that source this one use these.
if uses_brew; then
  build_packages=(
    cmake:cmake ninja:ninja pkgconf:pkg-config esbuild:esbuild git:git
    boost cli11 fmt nlohmann-json pugixml re2 tomlplusplus yaml-cpp
  )
  test_packages=(catch2 shellcheck:shellcheck pyflakes:pyflakes)
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:-$(brew --prefix)}
else
  build_packages=(
    g++:c++ cmake:cmake ninja-build:ninja pkg-config:pkg-config esbuild:esbuild git:git
    libboost-graph-dev libcli11-dev libfmt-dev libpugixml-dev libre2-dev libtomlplusplus-dev
    libyaml-cpp-dev nlohmann-json3-dev
  )
  # The tests of `--with` run the real tools.
  test_packages=(catch2 shellcheck:shellcheck pyflakes3:pyflakes3)
fi

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 2
}

is_installed() {
  if [[ $1 == *:* ]]; then
    has_program "${1#*:}"
  elif uses_brew; then
    [[ -d $(brew --prefix)/opt/$1 ]]
  else
    # Without apt we cannot ask about a library, and CMake will name one that it misses.
    ! has_apt || dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
  fi
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@")
  [[ $EUID == 0 ]] || command=(sudo "${command[@]}")
  "${command[@]}" </dev/null >&2
}

# install_packages PACKAGE[:PROGRAM]...
install_packages() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("${package%:*}")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0

  if uses_brew; then
    say "installing ${missing[*]}"
    brew install "${missing[@]}" </dev/null >&2 || die "could not install ${missing[*]}"
    return
  fi
  has_apt || die "only apt and Homebrew are set up for you; install what this system calls: ${missing[*]}"
  [[ $EUID == 0 ]] || has_program sudo || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
  say "installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that we need.
  apt_get update || say "could not refresh every package list"
  for package in "${missing[@]}"; do
    [[ $(apt-cache madison "$package") ]] ||
      die "this system's package lists have no $package (Debian 12 has it); install it another way and run this again"
  done
  apt_get install -y --no-install-recommends "${missing[@]}" || die "could not install ${missing[*]}"
}

# conda_environment NAME PACKAGE...: makes build/tools/NAME from conda-forge, once. Fails without micromamba.
conda_environment() {
  local prefix=$root/build/tools/$1
  [[ ! -f $prefix/.complete ]] || return 0
  has_program micromamba || return 1
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2 || return 1
  touch "$prefix/.complete"
}

# provide_from_conda_forge PROGRAM...: puts on PATH programs that Debian does not package. Fails without micromamba.
provide_from_conda_forge() {
  local program
  for program in "$@"; do
    PATH=$PATH:$root/build/tools/$program/bin
    has_program "$program" || conda_environment "$program" "$program" || return 1
  done
}

project_version() { sed -n 's/^project(willrun VERSION \([^ ]*\) .*/\1/p' "$root/CMakeLists.txt"; }

# run_tests BUILD_FOLDER [CTEST_OPTION...]
run_tests() {
  ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)" "${@:2}"
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  cmake -S "$root" --preset "$@" </dev/null >&2 && return
  has_apt || say "the build needs what apt or Homebrew calls: ${build_packages[*]%:*}"
  die "could not configure the build; if build/$1 was made another way, remove it"
}

# build TARGET
build() {
  cmake --build "$release" --target "$1" </dev/null >&2 || die "the build failed"
}
