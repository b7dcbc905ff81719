#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"

namespace willrun {
namespace {

const std::string shared_script = R"(OLD=1.0
NEW=2.0
export FLAVOUR=plain
spec=kiln==$OLD
if [ "$1" = next ]; then
  # Slow.
  spec=kiln==$NEW
  make next
  make check
fi
pip install "$spec" # pinned
)";

struct EditedProject : ScratchRepository {
  EditedProject() {
    write("ci/setup.sh", shared_script);
    write("ci/release.sh", "twine upload\n");
    write(".github/workflows/all.yml", "on: pull_request\njobs:\n" + job_running("all", "bash ci/setup.sh old"));
    write(".github/workflows/next.yml",
          "on:\n  pull_request:\n    paths: [next/**]\njobs:\n" + job_running("next", "bash ci/setup.sh next"));
    write(".github/workflows/release.yml", "on: release\njobs:\n" + job_running("release", "bash ci/release.sh"));
    commit();
  }

  /// The lines of the gaps that an edit leaves, or `none`.
  std::string gap_after(const std::string& file, std::string_view old_text, std::string_view new_text) const {
    git({"checkout", "--quiet", "--", "."});
    write(file, replace_all(read(file), old_text, new_text));
    const auto gaps = nlohmann::json::parse(run_willrun(path(), {"plan", "--format", "json"}).output)["gaps"];
    return gaps.empty() ? "none" : gaps[0]["lines"].dump();
  }

  std::string comment() const { return run_willrun(path(), {"comment"}).output; }
};

}  // namespace

TEST_CASE_METHOD(EditedProject, "a gap is a changed command that only idle jobs reach", "[lines]") {
  CHECK(gap_after("ci/setup.sh", "make next", "make -j next") == "[8]");
  CHECK(contains(comment(), "`next.yml:next` runs line 8 of `ci/setup.sh`"));
  CHECK(gap_after("ci/setup.sh", "  make next\n", "") == "[7]");
  CHECK(gap_after("ci/setup.sh", "pip install", "pip install -U") == "none");
}

TEST_CASE_METHOD(EditedProject, "a trivial command counts when the diff touches it", "[lines]") {
  CHECK(gap_after("ci/setup.sh", "  make check", "  [[ -f done ]]") == "[9]");
  CHECK(gap_after("ci/setup.sh", "= next ]", "== next ]") == "none");
  write("ci/release.sh", "echo one\n");
  commit();
  CHECK(gap_after("ci/release.sh", "one", "two") == "[1]");
}

TEST_CASE_METHOD(EditedProject, "a changed value counts where it is used", "[lines]") {
  CHECK(gap_after("ci/setup.sh", "2.0", "2.1") == "[2]");
  CHECK(gap_after("ci/setup.sh", "plain", "fancy") == "[3]");
  CHECK(gap_after("ci/setup.sh", "1.0", "1.1") == "none");
}

TEST_CASE_METHOD(EditedProject, "comments, blank lines and an action's version are no gap", "[lines]") {
  CHECK(gap_after("ci/setup.sh", "# Slow.", "# Very slow.\n") == "none");
  CHECK(gap_after("ci/setup.sh", "  # Slow.\n", "") == "none");
  CHECK(gap_after("ci/setup.sh", "make next", "make next # first") == "none");
  CHECK(gap_after(".github/workflows/next.yml", "checkout@v7", "checkout@v8") == "none");
  CHECK(gap_after(".github/workflows/next.yml", "setup.sh next", "setup.sh next -v") == "[10]");
}

TEST_CASE_METHOD(EditedProject, "the comment asks to widen a filter only where check warns of it", "[lines]") {
  write(".github/willrun.yml", "ignore: [{rule: missing-path, reason: too slow}]\n");
  commit();
  CHECK(gap_after("ci/setup.sh", "make next", "make -j next") == "[8]");
  CHECK(comment().empty());
}

TEST_CASE_METHOD(EditedProject, "a job that only watches a file is worth a label that surely starts it", "[lines]") {
  const auto comment_when = [&](const std::string& more) {
    write(".github/workflows/data.yml",
          "on:\n  pull_request:\n    paths: [data/**]\n    types: [labeled, opened]\njobs:\n" +
              job_running("sync", "make", "if: contains(github.event.pull_request.labels.*.name, 'sync')" + more));
    write("data/models.json", more);
    commit();
    return run_willrun(path(), {"comment", "--changed", "data/models.json"}).output;
  };
  CHECK(contains(comment_when(""), "Add the label `sync`"));
  CHECK(comment_when(" && vars.SYNC").empty());
}

TEST_CASE_METHOD(EditedProject, "the comment is silent on what no pull request can start", "[lines]") {
  CHECK(gap_after("ci/release.sh", "upload", "upload dist") == "[1]");
  CHECK(comment().empty());
}

TEST_CASE_METHOD(ScratchRepository, "each idle job is named with the label that starts it", "[lines]") {
  const auto behind = [](std::string_view id, const std::string& labels) {
    Strings tests;
    for (const auto label : split_words(labels)) {
      tests.push_back("contains(github.event.pull_request.labels.*.name, '" + std::string(label) + "')");
    }
    return job_running(id, "bash ci/slow.sh", "if: " + join(tests, " || "));
  };
  write("ci/slow.sh", "make slow\n");
  write(".github/workflows/ci.yml", "on:\n  pull_request:\n    types: [opened, synchronize, labeled]\njobs:\n" +
                                        behind("arm", "arm both") + behind("gpu", "both") + behind("npu", "npu"));
  commit();
  CHECK_THAT(run_willrun(path(), {"comment", "--changed", "ci/slow.sh"}).output,
             holds_text("- `ci.yml:arm` and `ci.yml:gpu` run `ci/slow.sh`, but will not start. "
                        "**Add the label `both`; for `ci.yml:npu` too, `npu`.**"));
}

TEST_CASE_METHOD(ScratchRepository, "labels that are advised together do not defeat each other", "[lines]") {
  const auto has_label = [](const std::string& label) {
    return "contains(github.event.pull_request.labels.*.name, '" + label + "')";
  };
  write("ci/slow.sh", "make slow\n");
  write(".github/workflows/ci.yml",
        "on:\n  pull_request:\n    types: [opened, synchronize, labeled]\njobs:\n" +
            job_running("arm", "bash ci/slow.sh", "if: " + has_label("arm") + " && !" + has_label("cpu-only")) +
            job_running("cpu", "bash ci/slow.sh", "if: " + has_label("cpu-only") + " || " + has_label("full")));
  commit();
  CHECK_THAT(run_willrun(path(), {"comment", "--changed", "ci/slow.sh"}).output,
             holds_text("**Add the label `arm`; for `ci.yml:cpu` too, `full`.**"));
}

}  // namespace willrun
