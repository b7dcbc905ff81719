# shellcheck shell=bash
# Finding and taking a released binary, for scripts that have sourced setup.sh. It keeps to bash 3.2.
# shellcheck disable=SC2154 # setup.sh sets `root`.

# macOS has only the second.
if has_program sha256sum; then sha256=(sha256sum); else sha256=(shasum -a 256); fi

this_platform() { echo "$(uname -s)-$(uname -m)" | tr '[:upper:]' '[:lower:]'; }

# The digest of all that goes into the program. A release records it, since the commits after it have its version too.
sources_digest() (
  cd "$root" || exit
  find CMakeLists.txt CMakePresets.json cli cmake lib packaging rules -type f ! -name .DS_Store -print0 |
    LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | "${sha256[@]}" | cut -d ' ' -f 1
)

# take_release REPOSITORY FILE
# Makes FILE the binary that the repository at that git or web address has released for these sources and this
# platform. Fails when there is none, and exits when it does not match its checksum.
take_release() {
  local status=0
  (download_release "$@") || status=$?
  [[ $status != 2 ]] || exit 2
  return "$status"
}

download_release() {
  local home=${1%/} name listed
  home=$(sed -E 's#^(ssh://)?git@([^:/]+)(:[0-9]+/|[:/])#https://\2/#; s#^/#file:///#' <<<"${home%.git}")
  name=willrun-$(project_version)-$(this_platform)
  [[ $home == *://* ]] && has_program curl && mkdir -p "${2%/*}" && download=$(mktemp -d "$2.XXXXXX") || return 1
  trap 'rm -rf "$download"' EXIT
  fetch() {
    curl --fail --silent --location --proto =https,file --proto-redir =https --connect-timeout 10 --max-time 120 \
      --output "$download/$1" --url "$home/releases/download/v$(project_version)/$1"
  }
  fetch SHA256SUMS && fetch SOURCES && [[ $(<"$download/SOURCES") == "$(sources_digest)" ]] || return 1
  listed=$(awk -v file="$name.tar.gz" '$2 == file { print $1 }' "$download/SHA256SUMS")
  [[ $listed ]] && fetch "$name.tar.gz" || return 1
  [[ $("${sha256[@]}" <"$download/$name.tar.gz") == "$listed "* ]] ||
    die "the released $name.tar.gz does not match its checksum, so it was not run; try again, or install willrun yourself"
  tar -xzf "$download/$name.tar.gz" -C "$download" "$name/bin/willrun" &&
    "$download/$name/bin/willrun" --version >/dev/null && mv "$download/$name/bin/willrun" "$2" || return 1
}
