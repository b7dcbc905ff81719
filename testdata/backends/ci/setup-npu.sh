#!/usr/bin/env bash
set -eu

SDK_VERSION=2.1.0.dev20260312
pip install --pre "npu-sdk==$SDK_VERSION"
