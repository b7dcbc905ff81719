name: Test a backend

on:
  workflow_call:
    inputs:
      backend: {type: string, required: true}

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ['3.13', '3.14']
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: bash ci/test-backend.sh ${{ inputs.backend }}
