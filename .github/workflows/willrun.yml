name: willrun

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled, ready_for_review]
  # Every pull request can use the build that a run on the default branch caches.
  push:
    branches: [main]

permissions: {}

# Two runs at once could each post a comment.
concurrency:
  group: willrun-${{ github.ref }}
  cancel-in-progress: false

jobs:
  willrun:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: ./
        with:
          fail-on: warning
