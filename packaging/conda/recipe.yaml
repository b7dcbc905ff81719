# `scripts/package conda FOLDER` builds this with rattler-build.
package:
  name: willrun
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  script:
    env:
      WILLRUN_BUILD_TYPE: ${{ env.get("WILLRUN_BUILD_TYPE", default="Release") }}
      WILLRUN_HOME: ${{ env.get("WILLRUN_HOME", default="") }}
    content:
      # The compiler's own settings have -O2, whatever the build type.
      - if [ "$WILLRUN_BUILD_TYPE" = None ]; then CXXFLAGS="$CXXFLAGS -O0 -U_FORTIFY_SOURCE"; fi
      - cmake -S . -B conda-build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX"
        -DCMAKE_BUILD_TYPE="$WILLRUN_BUILD_TYPE" -DWILLRUN_HOME="$WILLRUN_HOME"
      - cmake --build conda-build --target install --parallel "$CPU_COUNT"

requirements:
  build:
    - ${{ compiler("cxx") }}
    - cmake
    - esbuild
    - ninja
    - pkg-config
  host:
    - cli11
    - fmt
    - libabseil
    - libboost-headers
    - nlohmann_json
    - pugixml
    - re2
    - tomlplusplus
    - yaml-cpp
  run:
    - git
  ignore_run_exports:
    # Only their headers are used.
    from_package: [fmt, tomlplusplus]

tests:
  - script:
      - willrun rules missing-path

about:
  summary: Linter and trigger analyzer for GitHub Actions
  license: MIT
  license_file: LICENSE
