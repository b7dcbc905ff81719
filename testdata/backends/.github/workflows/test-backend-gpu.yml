name: Test the GPU backend

on:
  push:
    branches: [main, 'release/*']
  pull_request:
    paths:
      - backends/gpu/**
      - ci/test-backend.sh
      - .github/workflows/test-backend-gpu.yml
      - .github/workflows/_test-backend.yml

jobs:
  test-gpu:
    uses: ./.github/workflows/_test-backend.yml
    with:
      backend: gpu
