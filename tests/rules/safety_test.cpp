#include <fmt/format.h>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

constexpr const char* guarded_workflow = ".github/workflows/ci.yml";

/// The one step is on line 6.
std::string workflow_with_step(std::string_view events, std::string_view step) {
  return fmt::format("on: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - {}\n", events,
                     replace_all(step, "\n", "\n        "));
}

Strings injections_in(std::string_view events, std::string_view step) {
  return lint(MemoryTree{{guarded_workflow, workflow_with_step(events, step)}}, rules::script_injection);
}

Strings unsafe_uses_in(std::string_view step) {
  return lint(MemoryTree{{guarded_workflow, workflow_with_step("push", step)}}, rules::unsafe_step);
}

/// The `runs-on` is on line 4, and the matrix on line 5.
Strings runner_findings(std::string_view runs_on, std::string_view matrix = "{n: [1]}", Strings own = {}) {
  const std::string text =
      fmt::format("on: push\njobs:\n  a:\n    runs-on: {}\n    strategy: {{matrix: {}}}\n    steps: [run: make]\n",
                  runs_on, matrix);
  return lint(MemoryTree{{guarded_workflow, text}}, rules::unknown_runner, {.runner_labels = std::move(own)});
}

}  // namespace

TEST_CASE("Only text that reaches a script is an injection", "[safety]") {
  const auto count = [](std::string_view expression) {
    return injections_in("[issues, push]", fmt::format("run: echo ${{{{ {} }}}}", expression)).size();
  };
  for (const char* reaches :
       {"github.event.issue.title", "github['event'].Issue['BODY']", "github.event.commits[0].message",
        "join(github.event.commits.*.author.name)", "toJSON(github.event)", "github.event.issue.title || 'none'",
        "github.ref && github.event.issue.body", "format('<{0}>', github.event.issue.title)",
        "fromJSON(github.event.issue.body).version", "fromJSON(toJSON(github.event.issue)).title"}) {
    CAPTURE(reaches);
    CHECK(count(reaches) == 1);
  }
  for (const char* harmless :
       {"github.event.issue.number", "contains(github.event.issue.title, 'x')", "github.event.issue.title == 'x'",
        "github.event.issue.body && 'yes'", "github.event.issue", "github.event.commits.*.message",
        "toJSON(github.event.sender)", "vars[github.event.issue.title]", "join(github.event.commits.*.id)",
        "fromJSON(toJSON(github.event.issue)).number"}) {
    CAPTURE(harmless);
    CHECK(count(harmless) == 0);
  }
}

TEST_CASE("An injection is weighed by who can choose the text", "[safety]") {
  const char* branch = "run: git switch ${{ github.head_ref }}";
  CHECK(injections_in("pull_request_target", branch) == Strings{"ci.yml:6: warning: github.head_ref"});
  CHECK(injections_in("pull_request", branch) == Strings{"ci.yml:6: note: github.head_ref"});
  CHECK(injections_in("push", branch) == Strings{"ci.yml:6: note: github.head_ref"});
  const std::string comment = "run: echo ${{ github.event.comment.body }}\nif: github.event.";
  CHECK(injections_in("issue_comment", comment + "comment.author_association == 'OWNER'") ==
        Strings{"ci.yml:6: note: github.event.comment.body"});
  CHECK(injections_in("issue_comment", comment + "issue.author_association == 'OWNER'") ==
        Strings{"ci.yml:6: warning: github.event.comment.body"});
}

TEST_CASE("Text that stays data is no injection", "[safety]") {
  const std::string javascript = "uses: actions/github-script@v8\nwith:\n  script: ";
  CHECK(injections_in("issues", javascript + "f(${{ toJSON(github.event.issue.body) }})").empty());
  CHECK(injections_in("issues", javascript + "f('${{ toJSON(github.event.issue.body) }}')").size() == 1);
  CHECK(injections_in("issues", "uses: acme/greet@v1\nwith:\n  text: ${{ github.event.issue.body }}").empty());
  CHECK(injections_in("issues", "run: |\n  cat <<'END'\n  ${{ toJSON(github) }}\n  END").empty());
  CHECK(injections_in("issues", "run: |\n  cat <<END\n  ${{ toJSON(github) }}\n  END").size() == 1);
  CHECK(injections_in("issues", "run: |\n  cat <<'END'\n  ${{ github.event.issue.body }}\n  END").size() == 1);
}

TEST_CASE("An injection is followed through a variable and into an action", "[safety]") {
  const std::string variable = "\nenv:\n  TITLE: ${{ github.event.issue.title }}";
  CHECK(injections_in("issues", "run: echo ${{ env.TITLE }}" + variable) == Strings{"ci.yml:6: warning: env.TITLE"});
  CHECK(injections_in("issues", "run: echo \"$TITLE\"" + variable).empty());
  const MemoryTree tree{
      {guarded_workflow,
       workflow_with_step("issues", "uses: ./ci/say\nwith:\n  text: ${{ github.event.issue.title }}\n  tone: loud")},
      {"ci/say/action.yml",
       "runs:\n  using: composite\n  steps:\n    - shell: pwsh\n      run: say ${{ inputs.tone }} ${{ inputs.text "
       "}}\n"}};
  CHECK(lint(tree, rules::script_injection) == Strings{"action.yml:5: warning: inputs.text"});
  CHECK(contains(lint_text(tree, rules::script_injection),
                 "add `TEXT: ${{ inputs.text }}` to the step's `env`, and write `$env:TEXT` in the script"));
}

TEST_CASE("An old workflow command is reported once in a file", "[safety]") {
  CHECK(
      unsafe_uses_in("run: |\n  echo ::set-output name=a::1\n  echo ::set-output name=b::2\n  echo ::add-path::bin") ==
      Strings{"ci.yml:7: warning: set-output", "ci.yml:9: warning: add-path"});
  CHECK(unsafe_uses_in("run: |\n  # echo ::set-env name=a::1\n  grep -r '::add-path::' .\n  echo ::group::a").empty());
}

TEST_CASE("A written password is reported without its value", "[safety]") {
  const MemoryTree tree{{guarded_workflow, R"(on: push
jobs:
  a:
    runs-on: ubuntu-latest
    container: {image: a, credentials: &login {username: me, password: swordfish}}
    services:
      same: {image: b, credentials: *login}
      safe: {image: c, credentials: {username: me, password: "${{ secrets.TOKEN }}"}}
    steps: [run: make]
)"}};
  CHECK(lint(tree, rules::unsafe_step) == Strings{"ci.yml:5: warning: password"});
  CHECK_FALSE(contains(lint_text(tree, rules::unsafe_step), "swordfish"));
}

TEST_CASE("A runner label warns only when it is a near miss", "[safety]") {
  for (const char* label : {"macOS-15", "ubuntu-30.04-arm", "windows-2028", "xcode-28", "ubuntu-18.04",
                            "ubuntu-24.04-16core", "[self-hosted, Linux, ARM64]", "${{ vars.RUNNER }}"}) {
    CAPTURE(label);
    CHECK(runner_findings(label).empty());
  }
  for (const char* label : {"ubunut-latest", "ubuntu-2404", "ubuntu-24", "osx-latest", "windows-2023", "selfhosted"}) {
    CHECK(runner_findings(label) == Strings{fmt::format("ci.yml:4: warning: {}", label)});
  }
  for (const char* label : {"gpu", "ubuntu-large", "macos-m5", "ubuntu-24.04-arm64"}) {
    CHECK(runner_findings(label) == Strings{fmt::format("ci.yml:4: note: {}", label)});
  }
  CHECK(runner_findings("[self-hosted, ubuntu-2404]") == Strings{"ci.yml:4: note: ubuntu-2404"});
  CHECK(runner_findings("{group: big, labels: ubuntu-24}") == Strings{"ci.yml:4: note: ubuntu-24"});
}

TEST_CASE("A repository's own labels make any other a warning", "[safety]") {
  CHECK(runner_findings("[GPU-a100, tpu]", "{n: [1]}", {"gpu-*"}) == Strings{"ci.yml:4: warning: tpu"});
}

TEST_CASE("A runner label is reported once, where it is written", "[safety]") {
  CHECK(runner_findings("${{ matrix.os }}", "{os: [gpu, macos-15], include: [os: gpu]}") ==
        Strings{"ci.yml:5: note: gpu"});
  CHECK(runner_findings("${{ matrix.on.os }}-latest", "{on: [os: ubuntu, os: window]}") ==
        Strings{"ci.yml:5: warning: window-latest"});
  CHECK(runner_findings("${{ matrix.os }}", "{os: [gpu, macos-15], exclude: [os: gpu]}").empty());
}

TEST_CASE("Labels of two systems cannot hold together", "[safety]") {
  CHECK(runner_findings("[linux, macos-15]") == Strings{"ci.yml:4: warning: macos-15"});
  CHECK(runner_findings("[linux, '${{ matrix.os }}']", "{os: [ubuntu-24.04, windows]}") ==
        Strings{"ci.yml:5: warning: windows"});
  CHECK(runner_findings("['${{ matrix.a }}', '${{ matrix.b }}']",
                        "{include: [{a: linux, b: ubuntu-24.04}, {a: macos, b: macos-15}]}")
            .empty());
}

TEST_CASE("A matrix value that the expression replaces is no runner label", "[safety]") {
  CHECK(runner_findings("${{ matrix.os == 'linux' && 'ubuntu' || matrix.os }}-latest", "{os: [linux, macos]}").empty());
  CHECK(runner_findings("${{ matrix.os == 'mac' && 'macos' || matrix.os }}-latest", "{os: [linux, mac]}").size() == 1);
}

}  // namespace willrun
