# shellcheck shell=bash
_willrun() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' words='' word
  # bash makes three words of `--format=json`.
  if [[ $current == = ]]; then
    current=''
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in check | plan | who | pins | checks | cost | graph | report | comment | rules | init | completions) command=${command:-$word} ;; esac
  done
  case $command,$previous,$current in
    ,-C,*) words='' ;;
    ,*,-*) words='-h --help --version -C' ;;
    ,*) words='check plan who pins checks cost graph report comment rules init completions' ;;
    check,-C,*) words='' ;;
    check,--format,*) words='text json github sarif lintrunner' ;;
    check,--rule,*) words='missing-path no-path-filter dead-path ineffective-filter missing-script orphan-script orphan-test stale-pin pin-conflict unverified-download label-only-job label-wiring sibling-drift missing-shard job-never-runs constant-condition undefined-reference required-check concurrency-clash trigger-drift dead-branch idle-trigger token-starts-nothing fork-without-secret masked-failure type-mismatch unknown-runner script-injection unsafe-step script-lint invalid-action invalid-workflow unused-suppression' ;;
    check,--fail-on,*) words='error warning note never' ;;
    check,--with,*) words='shellcheck pyflakes' ;;
    check,--allow-host,*) words='' ;;
    check,--history,*) words='' ;;
    check,--since,*) words='' ;;
    check,--add-ignores,*) words='' ;;
    check,--as-of,*) words='' ;;
    check,--rev,*) words='' ;;
    check,--repository,*) words='' ;;
    check,*,-*) words='-h --help -C --no-cache --format --all --rule --fail-on --with --online --allow-host --history --since --fix --diff --add-ignores --as-of --rev --staged --repository' ;;
    plan,-C,*) words='' ;;
    plan,--format,*) words='text json' ;;
    plan,--why,*) words='' ;;
    plan,--changed,*) words='' ;;
    plan,--deleted,*) words='' ;;
    plan,--range,*) words='' ;;
    plan,--event,*) words='' ;;
    plan,--action,*) words='' ;;
    plan,--base,*) words='' ;;
    plan,--ref,*) words='' ;;
    plan,--label,*) words='' ;;
    plan,--input,*) words='' ;;
    plan,--assume,*) words='' ;;
    plan,--rev,*) words='' ;;
    plan,--repository,*) words='' ;;
    plan,*,-*) words='-h --help -C --no-cache --format --all --why --changed --deleted --range --event --action --base --ref --label --fork --draft --input --assume --rev --staged --repository' ;;
    who,-C,*) words='' ;;
    who,--format,*) words='text json' ;;
    who,--rev,*) words='' ;;
    who,--repository,*) words='' ;;
    who,*,-*) words='-h --help -C --no-cache --format --all --rev --staged --repository' ;;
    pins,-C,*) words='' ;;
    pins,--format,*) words='text json' ;;
    pins,--allow-host,*) words='' ;;
    pins,--as-of,*) words='' ;;
    pins,--rev,*) words='' ;;
    pins,--repository,*) words='' ;;
    pins,*,-*) words='-h --help -C --no-cache --format --all --online --allow-host --as-of --rev --staged --repository' ;;
    checks,-C,*) words='' ;;
    checks,--format,*) words='text json' ;;
    checks,--rev,*) words='' ;;
    checks,--repository,*) words='' ;;
    checks,*,-*) words='-h --help -C --no-cache --format --all --rev --staged --repository' ;;
    cost,-C,*) words='' ;;
    cost,--format,*) words='text json' ;;
    cost,--history,*) words='' ;;
    cost,--rev,*) words='' ;;
    cost,--repository,*) words='' ;;
    cost,*,-*) words='-h --help -C --no-cache --format --all --history --rev --staged --repository' ;;
    graph,-C,*) words='' ;;
    graph,--format,*) words='dot mermaid json' ;;
    graph,--changed,*) words='' ;;
    graph,--deleted,*) words='' ;;
    graph,--range,*) words='' ;;
    graph,--event,*) words='' ;;
    graph,--action,*) words='' ;;
    graph,--base,*) words='' ;;
    graph,--ref,*) words='' ;;
    graph,--label,*) words='' ;;
    graph,--input,*) words='' ;;
    graph,--assume,*) words='' ;;
    graph,--rev,*) words='' ;;
    graph,--repository,*) words='' ;;
    graph,*,-*) words='-h --help -C --no-cache --format --plan --changed --deleted --range --event --action --base --ref --label --fork --draft --input --assume --rev --staged --repository' ;;
    report,-C,*) words='' ;;
    report,-o,*) words='' ;;
    report,--output,*) words='' ;;
    report,--history,*) words='' ;;
    report,--as-of,*) words='' ;;
    report,--rev,*) words='' ;;
    report,--repository,*) words='' ;;
    report,*,-*) words='-h --help -C --no-cache -o --output --history --as-of --rev --staged --repository' ;;
    comment,-C,*) words='' ;;
    comment,--author,*) words='' ;;
    comment,--as-of,*) words='' ;;
    comment,--changed,*) words='' ;;
    comment,--deleted,*) words='' ;;
    comment,--range,*) words='' ;;
    comment,--base,*) words='' ;;
    comment,--ref,*) words='' ;;
    comment,--label,*) words='' ;;
    comment,--input,*) words='' ;;
    comment,--assume,*) words='' ;;
    comment,--rev,*) words='' ;;
    comment,--repository,*) words='' ;;
    comment,*,-*) words='-h --help -C --no-cache --post --author --as-of --changed --deleted --range --base --ref --label --fork --draft --input --assume --rev --staged --repository' ;;
    rules,-C,*) words='' ;;
    rules,--format,*) words='text markdown' ;;
    rules,*,-*) words='-h --help -C --no-cache --format' ;;
    rules,*) words='missing-path no-path-filter dead-path ineffective-filter missing-script orphan-script orphan-test stale-pin pin-conflict unverified-download label-only-job label-wiring sibling-drift missing-shard job-never-runs constant-condition undefined-reference required-check concurrency-clash trigger-drift dead-branch idle-trigger token-starts-nothing fork-without-secret masked-failure type-mismatch unknown-runner script-injection unsafe-step script-lint invalid-action invalid-workflow unused-suppression' ;;
    init,-C,*) words='' ;;
    init,--action,*) words='' ;;
    init,*,-*) words='-h --help -C --no-cache --hook --bot --action' ;;
    completions,-C,*) words='' ;;
    completions,*,-*) words='-h --help -C --no-cache' ;;
    completions,*) words='bash zsh fish' ;;
  esac
  COMPREPLY=()
  for word in $words; do
    [[ $word != "$current"* ]] || COMPREPLY+=("$word")
  done
}
complete -o default -F _willrun willrun
