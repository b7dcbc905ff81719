name: Test the DSP backend

on:
  push:
    branches: [main, 'release/*']
  pull_request:
    paths:
      - backends/dsp/**
      - ci/test-backend.sh
      - .github/workflows/test-backend-dsp.yml
      - .github/workflows/_test-backend.yml

jobs:
  test-dsp:
    uses: ./.github/workflows/_test-backend.yml
    with:
      backend: dsp
