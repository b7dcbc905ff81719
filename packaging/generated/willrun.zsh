#compdef willrun

local context state state_descr line
typeset -A opt_args
local -a subcommands=(
  'check:Report faults in the workflows, such as filters that miss a job'\''s files'
  'plan:Show which jobs a change starts, and which it misses'
  'who:Show the jobs that use a file, and whether it starts them'
  'pins:List each pinned version and where it is written'
  'checks:List a pull request'\''s checks, and which are safe to require'
  'cost:Rank jobs by their runs over recent commits'
  'graph:Draw the jobs with their needs and calls'
  'report:Write the whole audit as one HTML page'
  'comment:Write the comment for a pull request'
  'rules:List the rules, or explain one'
  'init:Set up the commit hook and the pull request bot'
  'completions:Print a shell'\''s completions'
)
_arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*--version[Display program version information and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '1: :->command' '*:: :->arguments' && return

case $state,$line[1] in
  command,*) _describe command subcommands ;;
  arguments,check) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[text, json, github, sarif or lintrunner (default\: text)]:FORMAT:(text json github sarif lintrunner)' \
    '*--all[Also show notes, and the places that could not be followed]' \
    '*--rule[Run only this rule; repeatable]:NAME:(missing-path no-path-filter dead-path ineffective-filter missing-script orphan-script orphan-test stale-pin pin-conflict unverified-download label-only-job label-wiring sibling-drift missing-shard job-never-runs constant-condition undefined-reference required-check concurrency-clash trigger-drift dead-branch idle-trigger token-starts-nothing fork-without-secret masked-failure type-mismatch unknown-runner script-injection unsafe-step script-lint invalid-action invalid-workflow unused-suppression)' \
    '*--fail-on[Exit with 1 at this level or above\: error, warning (default), note or never]:LEVEL:(error warning note never)' \
    '*--with[Also run shellcheck or pyflakes over the scripts; repeatable]:TOOL:(shellcheck pyflakes)' \
    '*--online[Ask indexes, GitHub and download addresses whether each pin still exists]' \
    '*--allow-host[Let --online ask this private or local host; repeatable]:HOST: ' \
    '*--history[Rank findings by how many of the last N commits missed a job]:N: ' \
    '*--since[Show only the findings that this commit does not have; A...B is their merge base]:REV: ' \
    '*--fix[Apply the fixes that are certain]' \
    '*--diff[Print those fixes as a patch, and change nothing]' \
    '*--add-ignores[Add today'\''s findings to the configuration'\''s ignores]:REASON: ' \
    '*--as-of[Measure ages from this day (default\: today, or the date of --rev)]:DATE: ' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' \
    '*:PATH:_files' ;;
  arguments,plan) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[text or json (default\: text)]:FORMAT:(text json)' \
    '*--all[List every job with its check names]' \
    '*--why[Explain one job\: ID, FILE.yml\:ID, CALLER/ID or its name on GitHub]:JOB: ' \
    '*--changed[A changed or new file; repeatable]:FILE:_files' \
    '*--deleted[A deleted file; repeatable]:FILE:_files' \
    '*--range[The files that differ in a range of commits]:A...B: ' \
    '*--event[pull_request (default), push, schedule...]:NAME: ' \
    '*--action[The activity type (default\: opened)]:TYPE: ' \
    '*--base[The pull request'\''s target (default\: the default branch)]:BRANCH: ' \
    '*--ref[The pushed branch or tag, which implies a push]:REF: ' \
    '*--label[A label on the pull request; repeatable]:LABEL: ' \
    '*--fork[The pull request comes from a fork]' \
    '*--draft[The pull request is a draft]' \
    '*--input[An input, which implies workflow_dispatch; repeatable]:NAME=VALUE: ' \
    '*--assume[A value that willrun cannot know, as in vars.GPU=on; repeatable]:NAME=VALUE: ' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' ;;
  arguments,who) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[text or json (default\: text)]:FORMAT:(text json)' \
    '*--all[Show the evidence for every job, however alike]' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' \
    '*:FILE:_files' ;;
  arguments,pins) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[text or json (default\: text)]:FORMAT:(text json)' \
    '*--all[Name every job that uses a place, however many]' \
    '*--online[Ask indexes, GitHub and download addresses whether each pin still exists]' \
    '*--allow-host[Let --online ask this private or local host; repeatable]:HOST: ' \
    '*--as-of[Measure ages from this day (default\: today, or the date of --rev)]:DATE: ' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' \
    '*:NAME: ' ;;
  arguments,checks) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[text or json (default\: text)]:FORMAT:(text json)' \
    '*--all[List every check, however alike]' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' ;;
  arguments,cost) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[text or json (default\: text)]:FORMAT:(text json)' \
    '*--all[List every job that starts]' \
    '*--history[Replay the last N commits (default\: 200)]:N: ' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' ;;
  arguments,graph) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[dot, mermaid or json (default\: dot)]:FORMAT:(dot mermaid json)' \
    '*--plan[Mark what the change starts; implied by the options of a change or event]' \
    '*--changed[A changed or new file; repeatable]:FILE:_files' \
    '*--deleted[A deleted file; repeatable]:FILE:_files' \
    '*--range[The files that differ in a range of commits]:A...B: ' \
    '*--event[pull_request (default), push, schedule...]:NAME: ' \
    '*--action[The activity type (default\: opened)]:TYPE: ' \
    '*--base[The pull request'\''s target (default\: the default branch)]:BRANCH: ' \
    '*--ref[The pushed branch or tag, which implies a push]:REF: ' \
    '*--label[A label on the pull request; repeatable]:LABEL: ' \
    '*--fork[The pull request comes from a fork]' \
    '*--draft[The pull request is a draft]' \
    '*--input[An input, which implies workflow_dispatch; repeatable]:NAME=VALUE: ' \
    '*--assume[A value that willrun cannot know, as in vars.GPU=on; repeatable]:NAME=VALUE: ' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' \
    '*:WORKFLOW:_files' ;;
  arguments,report) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*-o[The file to write, or - for standard output]:FILE:_files' \
    '*--output[The file to write, or - for standard output]:FILE:_files' \
    '*--history[Rank findings by the last N commits; cost replays those, or else 200]:N: ' \
    '*--as-of[Measure ages from this day (default\: today, or the date of --rev)]:DATE: ' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' ;;
  arguments,comment) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--post[In GitHub Actions, keep one comment on the pull request up to date]' \
    '*--author[Whose comment to keep (default\: the token'\''s owner)]:LOGIN: ' \
    '*--as-of[Measure ages from this day (default\: today, or the date of --rev)]:DATE: ' \
    '*--changed[A changed or new file; repeatable]:FILE:_files' \
    '*--deleted[A deleted file; repeatable]:FILE:_files' \
    '*--range[The files that differ in a range of commits]:A...B: ' \
    '*--base[The pull request'\''s target (default\: the default branch)]:BRANCH: ' \
    '*--ref[The pushed branch or tag, which implies a push]:REF: ' \
    '*--label[A label on the pull request; repeatable]:LABEL: ' \
    '*--fork[The pull request comes from a fork]' \
    '*--draft[The pull request is a draft]' \
    '*--input[An input, which implies workflow_dispatch; repeatable]:NAME=VALUE: ' \
    '*--assume[A value that willrun cannot know, as in vars.GPU=on; repeatable]:NAME=VALUE: ' \
    '*--rev[A commit, instead of the files on disk]:REV: ' \
    '*--staged[The index, instead of the files on disk]' \
    '*--repository[The value of github.repository (default\: the remote'\''s)]:OWNER/NAME: ' ;;
  arguments,rules) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--format[text or markdown (default\: text)]:FORMAT:(text markdown)' \
    '*:NAME:(missing-path no-path-filter dead-path ineffective-filter missing-script orphan-script orphan-test stale-pin pin-conflict unverified-download label-only-job label-wiring sibling-drift missing-shard job-never-runs constant-condition undefined-reference required-check concurrency-clash trigger-drift dead-branch idle-trigger token-starts-nothing fork-without-secret masked-failure type-mismatch unknown-runner script-injection unsafe-step script-lint invalid-action invalid-workflow unused-suppression)' ;;
  arguments,init) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*--hook[Add the hook to .pre-commit-config.yaml (default\: the hook and the bot)]' \
    '*--bot[Write .github/workflows/willrun.yml]' \
    '*--action[The action that the bot'\''s workflow uses]:OWNER/NAME@REF: ' ;;
  arguments,completions) _arguments \
    '*-h[Print this help message and exit]' \
    '*--help[Print this help message and exit]' \
    '*-C[Start in DIR]:DIR:_files -/' \
    '*--no-cache[Neither read nor write the cache]' \
    '*:SHELL:(bash zsh fish)' ;;
esac
