name: willrun
description: Tells a pull request which jobs that test it will not start, and what it breaks in the workflows.
author: The willrun authors
branding:
  icon: git-pull-request
  color: green

inputs:
  token:
    description: 'The token that posts the comment. It needs `pull-requests: write`.'
    default: ${{ github.token }}
  author:
    description: "The login that the token posts as. Only a GitHub App's token needs it."
    default: ''
  comment:
    description: Whether to keep a comment on the pull request, `true` or `false`.
    default: 'true'
  fail-on:
    description: 'Fail on a new finding from this level: `error`, `warning`, `note` or `never`.'
    default: never

runs:
  using: composite
  steps:
    - id: release
      name: Take the released binary
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/start-action"

    - id: restore
      name: Restore the build
      if: steps.release.outputs.taken != 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/willrun
        key: ${{ steps.release.outputs.key }}

    # A static binary needs no package installed when it comes from the cache.
    - name: Build
      if: steps.release.outputs.taken != 'true' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/build-static" "$RUNNER_TEMP/willrun"

    # Saved now, so that a job that fails on a finding still keeps its build.
    - name: Save the build
      if: steps.release.outputs.taken != 'true' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/willrun
        key: ${{ steps.release.outputs.key }}

    - name: Comment
      if: github.event_name == 'pull_request' && inputs.comment == 'true'
      shell: bash
      env:
        # gh reads the first for github.com and the second for other servers.
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        AUTHOR: ${{ inputs.author }}
      run: willrun comment --post ${AUTHOR:+--author "$AUTHOR"}

    - name: Fail on new findings
      if: github.event_name == 'pull_request' && github.event.pull_request.state != 'closed' && inputs.fail-on != 'never'
      shell: bash
      env:
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ github.event.pull_request.base.sha }}
      run: |
        # The merge commit's first parent is the base as it is now.
        if [[ $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
          BASE=HEAD^1
        else
          BASE=$(git merge-base "$BASE" HEAD)
        fi
        willrun check --since "$BASE" --format github --fail-on "$FAIL_ON"
