# shellcheck shell=bash
# Compilers whose standard library is not the system's, for scripts that have sourced setup.sh. It needs Debian.
# Nobody packages the compiled libraries for those compilers, so they are built from Debian's source packages.
# shellcheck disable=SC2154 # setup.sh sets `root`.

library_sources=$root/build/library-sources

# apt gets lists of its own for this, so that the system's sources stay as they are.
fetch_library_sources() (
  [[ ! -f $library_sources/.complete ]] || return 0
  install_packages dpkg-dev make:make perl:perl python3:python3 unicode-data
  rm -rf "$library_sources"
  mkdir -p "$library_sources/apt/lists/partial"
  cd "$library_sources" || exit
  archives() {
    # shellcheck disable=SC2016 # These are apt's fields.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' | sort -u
  }
  [[ $(archives) ]] || apt_get update
  archives >apt/sources.list
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt")
  { "${apt[@]}" update && "${apt[@]}" source catch2 pugixml re2 yaml-cpp; } >log 2>&1 ||
    die "could not fetch Debian's sources: $(tail -n 3 log)"
  # Debian leaves out the tables that can be generated.
  make --silent -C re2-*/ REBUILD_TABLES=1 re2/{perl_groups,unicode_casefold,unicode_groups}.cc >&2
  touch .complete
)

# make_toolchain NAME SYSTEM PROCESSOR COMPILER...
# Writes build/toolchains/NAME/toolchain.cmake, beside the libraries that it finds. SYSTEM is empty for this machine.
make_toolchain() {
  local prefix=$root/build/toolchains/$1 system=$2 processor=$3 headers=$root/build/tools/headers library archiver=ar
  [[ ! -f $prefix/.complete ]] || return 0
  conda_environment headers cli11 fmt libboost-headers nlohmann_json tomlplusplus || die "this needs micromamba"
  fetch_library_sources
  mkdir -p "$prefix/lib/pkgconfig"
  [[ $4 != */zig ]] || archiver="'$4' ar"
  printf '#!/bin/sh\nexec %s"$@"\n' "$(printf "'%s' " "${@:4}")" >"$prefix/c++"
  printf '#!/bin/sh\nexec %s "$@"\n' "$archiver" >"$prefix/ar"
  chmod +x "$prefix/c++" "$prefix/ar"
  cat >"$prefix/toolchain.cmake" <<END
${system:+set(CMAKE_SYSTEM_NAME $system)}
${system:+set(CMAKE_SYSTEM_PROCESSOR $processor)}
set(CMAKE_CXX_COMPILER "$prefix/c++")
set(CMAKE_AR "$prefix/ar")
# Both archivers write the index themselves.
set(CMAKE_RANLIB true)
set(CMAKE_PREFIX_PATH "$prefix;$headers")
set(ENV{PKG_CONFIG_LIBDIR} "$prefix/lib/pkgconfig")
END
  for library in catch2 pugixml re2 yaml-cpp; do
    say "building $library for $1"
    {
      cmake -S "$library_sources/$library"-*/ -B "$prefix/build/$library" -G Ninja --toolchain "$prefix/toolchain.cmake" \
        -DCMAKE_BUILD_TYPE="${WILLRUN_BUILD_TYPE:-Release}" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_UNITY_BUILD="$([[ $library == yaml-cpp ]] && echo ON)" -DBUILD_TESTING=OFF -DRE2_BUILD_TESTING=OFF \
        -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF -DCMAKE_POLICY_VERSION_MINIMUM=3.5 &&
        cmake --build "$prefix/build/$library" --target install
    } >"$prefix/log" 2>&1 || die "could not build $library: $(tail -n 20 "$prefix/log")"
  done
  # Only re2's Makefile installs this.
  sed -e "s|@includedir@|$prefix/include|" -e "s|@libdir@|$prefix/lib|" "$library_sources"/re2-*/re2.pc \
    >"$prefix/lib/pkgconfig/re2.pc"
  touch "$prefix/.complete"
}

# zig_toolchain darwin-arm64|darwin-x86_64|linux-aarch64
zig_toolchain() {
  local processor=${1#*-} system=Linux target
  target=${processor/arm64/aarch64}-linux-musl
  [[ $1 != darwin-* ]] || system=Darwin target=${processor/arm64/aarch64}-macos.13.0
  conda_environment zig zig || die "this needs micromamba"
  # Unless told otherwise, zig adds UBSan and debugging information.
  make_toolchain "$1" "$system" "$processor" "$root/build/tools/zig/bin/zig" c++ -target "$target" -g0 -fno-sanitize=all
}
