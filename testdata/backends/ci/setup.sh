#!/usr/bin/env bash
set -eu

pip install -r requirements.txt
