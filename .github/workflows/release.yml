name: Release

on:
  push:
    tags: ['v*']

permissions: {}

concurrency:
  group: release-${{ github.ref }}

env:
  WILLRUN_HOME: ${{ github.repository }}

jobs:
  binaries:
    name: Wheel and archives (${{ matrix.what }}, ${{ matrix.runner }})
    strategy:
      matrix:
        include:
          - {runner: ubuntu-latest, what: native}
          - {runner: ubuntu-24.04-arm, what: native}
          - {runner: ubuntu-latest, what: darwin-arm64}
          - {runner: ubuntu-latest, what: darwin-x86_64}
    runs-on: ${{ matrix.runner }}
    # The release whose libraries the static program is tested with.
    container: debian:12
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - name: Install what the next steps need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      - run: scripts/package "$WHAT" dist
        env:
          WHAT: ${{ matrix.what }}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.what }}-${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  conda:
    name: Conda package (${{ matrix.runner }})
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      - run: scripts/package conda dist
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: conda-${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  publish:
    name: Try the macOS program, and publish
    needs: [binaries, conda]
    runs-on: macos-latest
    timeout-minutes: 15
    permissions:
      contents: write # To make the release.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - name: Run the cross-compiled program, whose version must be the tag's
        run: |
          tar -xzf dist/willrun-*-darwin-arm64.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          test "$("$RUNNER_TEMP/bin/willrun" --version)" = "willrun ${GITHUB_REF_NAME#v}"
          "$RUNNER_TEMP/bin/willrun" check
      - run: scripts/package index dist
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
