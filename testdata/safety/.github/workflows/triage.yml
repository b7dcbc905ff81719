on: issues
jobs:
  label:
    runs-on: ubuntu-lastest
    steps:
      - run: echo "::set-output name=title::${{ github.event.issue.title }}"
      - uses: actions/github-script@v8
        with:
          script: core.info(`${{ github.event.issue.body }}`)
  reproduce:
    runs-on: [gpu-a100, linux, windows]
    container:
      image: registry.example.com/tools
      credentials:
        username: ci
        password: not-a-real-one
    steps:
      - run: echo "::set-output name=done::yes"
      - run: echo "Labels are ${{ github }}"
