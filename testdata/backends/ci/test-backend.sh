#!/usr/bin/env bash
set -eu

backend=$1
here=$(dirname "$0")

bash "$here/setup.sh"
if [ "$backend" = npu ]; then
  bash "$here/setup-npu.sh"
fi
pytest "backends/$backend/tests"
