name: pins

on:
  schedule:
    - cron: '17 6 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pins:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Outside a pull request, the action only puts willrun on PATH.
      - uses: OWNER/willrun@v0.1.0
      - run: willrun check --online --rule stale-pin --all
        env:
          GH_TOKEN: ${{ github.token }}
