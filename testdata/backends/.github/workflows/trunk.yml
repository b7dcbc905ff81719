name: Trunk

on:
  push:
    branches: [main]
    tags: ['ciflow/trunk/*']
  pull_request:
    paths: [ci/setup.sh]

jobs:
  models:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: bash ci/setup.sh
      - run: python -m unittest discover -s models/tests
