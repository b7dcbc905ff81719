name: willrun

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled, ready_for_review]
  # When the action has to build willrun, every pull request can use what a run on the default branch caches.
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
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: OWNER/willrun@v0.1.0
