#include "views/cost_readers.h"

#include <fmt/format.h>

#include "analysis/analysis.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/wording.h"
#include "footprint/recorder.h"
#include "simulate/steps/steps.h"

namespace willrun {
namespace {

/// These read no file of the repository but those that their arguments name.
constexpr std::string_view plain_programs =
    "apt apt-get apk brew choco dnf yum dpkg add-apt-repository rustup corepack virtualenv curl wget tar unzip zip "
    "gzip "
    "gunzip xz 7z cat cp mv ln rm mkdir rmdir mktemp touch tee chmod chown ls df du free nproc uname id whoami which "
    "env printenv date sleep head tail cut tr sort uniq wc sed awk jq yq base64 basename dirname realpath readlink "
    "diff cmp sha256sum shasum md5sum sysctl lscpu nvidia-smi ccache sccache xcode-select install kill";
constexpr std::string_view package_installers = "pip pip3 pipx uv poetry conda mamba npm yarn pnpm cargo go gem bundle";

bool reads_only_named_files(const Strings& words) {
  const std::string_view program = path::name(words.front());
  const auto says = [&](std::string_view choices) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, choices); });
  };
  if (program == "git") return says("config rev-parse fetch clone submodule describe status");
  if (program == "grep") {
    static const Regex recursive("-[a-zA-Z]*[rR][a-zA-Z]*|--recursive");
    return std::ranges::none_of(words, [](const std::string& word) { return recursive.matches_whole(word); });
  }
  const bool runs_installer = program.starts_with("python") && says("-m") && says("pip venv");
  if (runs_installer || is_listed(program, package_installers))
    return !says("run exec") && says("install ci sync venv list freeze show config create fetch download --version");
  return is_listed(program, plain_programs) || (words.size() == 2 && says("--version version"));
}

/// An alias of cargo's is most often a `run` too.
bool runs_what_it_builds(const Strings& words) {
  const std::string_view program = path::name(words.front());
  if (is_listed(program, "go dotnet swift dart bazel gradle gradlew"))
    return has(words, "run") || has(words, "generate");
  if (program != "cargo") return false;
  const auto verb = std::find_if(words.begin() + 1, words.end(), [](const std::string& word) {
    return !word.starts_with('+') && !word.starts_with('-');
  });
  return verb != words.end() &&
         !is_listed(*verb, "build check test nextest bench clippy doc fmt publish package install fetch");
}

/// Hears every command of a job, and has a recorder of its own say what each one alone comes to.
class ReaderLookout : public Recorder {
 public:
  ReaderLookout(const Footprints& footprints, HiddenReads& found) : Recorder(footprints), found_(found) {}

  void program(const shell::Invocation& invocation) override {
    ++programs_;
    if (found_.open_reader) return;
    const Call call{invocation.words, invocation.directory, invocation.span};
    if (runs_what_it_builds(call.words)) return note(call.span, "the program that this builds and runs");
    if (is_followed([&](Recorder& alone) { alone.program(invocation); })) return;
    // A script of the repository is in the footprint, and is judged there.
    if (contains(call.words.front(), '/') && locate_file(call, call.words.front())) return;
    const auto names_root = [&](const std::string& word) {
      const auto folder = word.empty() ? std::nullopt : locate_folder(call, word);
      return folder && folder->path.empty();
    };
    if (!reads_only_named_files(call.words) || std::ranges::any_of(call.operands(), names_root))
      note(call.span, is_known(call.words.front()) ? fmt::format("`{}`", abbreviated(call.words.front())) : "this");
  }

  void opaque_uses(const Uses& uses, std::span<const InputValue> inputs, const std::string& directory,
                   bool certain) override {
    static const Regex takes_results("download-artifact|^actions/cache");
    static const Regex prepares(
        R"(\b(checkout|setup|install|toolchain|cache|ccache|sccache|artifact|login|credentials|codecov|paths-filter|)"
        R"(changed-files|harden-runner)\b)");
    if (takes_results.found_in(uses.repository)) found_.takes_results = true;
    const bool followed = is_followed([&](Recorder& alone) { alone.opaque_uses(uses, inputs, directory, certain); });
    if (!followed && !prepares.found_in(uses.repository)) note(uses.span, fmt::format("`{}`", uses.remote_name()));
  }

  void foreign_script(std::string_view shell, const Excerpt& text, const std::string& /*directory*/,
                      bool /*certain*/) override {
    note(text.span(), fmt::format("this `{}` script", shell));
  }

  void local_action(const Action& action, const std::string& /*directory*/, bool /*certain*/) override {
    note(action.runtime.span, "this action");
  }

 private:
  /// Whether it builds, tests or runs files that we can name, or passes on to commands that are heard in their turn.
  bool is_followed(const std::function<void(Recorder&)>& command) {
    const std::size_t heard = programs_;
    Recorder alone(footprints());
    alone.begin(shell());
    command(alone);
    const Trace trace = std::move(alone).finish();
    const auto does_work = [](const FileUse& use) { return use.kind >= UseKind::builds && !use.interpreted; };
    return programs_ > heard || std::ranges::any_of(trace.uses, does_work);
  }

  void note(Span span, std::string_view reader) {
    if (!found_.open_reader) found_.open_reader = Evidence{span, fmt::format("{} may read any file", reader)};
  }

  HiddenReads& found_;
  std::size_t programs_ = 0;
};

void look_for_readers(const Footprints& footprints, Run& run, const Job& job, HiddenReads& found) {
  for (const Instance& instance : run.instances(job)) {
    if (found.open_reader) return;
    if (instance.callee) {
      for (const Job& inner : instance.callee->workflow().jobs) {
        if (instance.callee->decision(inner).runs != Verdict::no)
          look_for_readers(footprints, *instance.callee, inner, found);
      }
    } else if (job.uses) {
      found.open_reader = Evidence{job.uses->span, "a workflow of another repository may read any file"};
    } else {
      JobContext context(run, job, instance.row.values);
      ReaderLookout lookout(footprints, found);
      run_steps(context, &lookout);
    }
  }
}

/// A model that shares no work, since a script that is recalled rather than run reports none of its commands.
struct UnsharedModel {
  explicit UnsharedModel(const Analysis& repo) : settings(repo.settings()), model(repo.graph(), settings) {
    settings.share_work = false;
  }

  Settings settings;
  CiModel model;
};

std::shared_ptr<const UnsharedModel> make_unshared_model(const Analysis& repo) {
  return std::make_shared<const UnsharedModel>(repo);
}

}  // namespace

HiddenReads find_hidden_reads(const Analysis& repo, const JobReach& job) {
  const CiModel& model = repo.derived<make_unshared_model>()->model;
  const Event event = model.completed(job.pull_request ? job.pull_request->event
                                                       : Event{.name = std::string(Event::any), .general = true});
  Run run(model, *job.job.workflow, event);
  HiddenReads found;
  look_for_readers(repo.footprints(), run, *job.job.job, found);
  return found;
}

}  // namespace willrun
