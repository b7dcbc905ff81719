name: Test the CPU backend

on:
  push:
    branches: [main, 'release/*']
  pull_request:
    paths:
      - backends/cpu/**
      - ci/test-backend.sh
      - .github/workflows/test-backend-cpu.yml
      - .github/workflows/_test-backend.yml

jobs:
  test-cpu:
    uses: ./.github/workflows/_test-backend.yml
    with:
      backend: cpu
