name: Test the NPU backend

on:
  push:
    branches: ['release/*']
  pull_request:
    paths:
      - backends/npu/**
      - .github/workflows/test-backend-npu.yml
      - .github/workflows/_test-backend.yml

jobs:
  test-npu:
    uses: ./.github/workflows/_test-backend.yml
    with:
      backend: npu
