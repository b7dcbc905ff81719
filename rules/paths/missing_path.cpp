#include <fmt/format.h>

#include <map>
#include <set>

#include "base/wording.h"
#include "rules/paths/gate_edits.h"
#include "rules/paths/omission_weight.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

using Omitted = std::vector<const WeighedOmission*>;

/// Two triggers that share a list through an anchor are one gate.
Span place_to_edit(const Gate& gate) { return gate.trigger ? gate.trigger->paths->list->span : gate.span; }

/// A test root that is left out whole is named as a folder, so that new tests are covered too.
std::string subject_of(const Tree& tree, const GateOmission& omission, const Omitted& all,
                       std::map<const FileUse*, bool>& whole_roots) {
  const FileUse& use = *omission.use;
  if (!use.tests || use.path.empty()) return omission.file;
  const auto [whole, is_new] = whole_roots.try_emplace(&use);
  if (is_new) {
    const auto omitted = std::ranges::count_if(all, [&](auto* each) { return use.covers(each->omission->file); });
    whole->second = static_cast<std::size_t>(omitted) == use.files(tree).size();
  }
  return whole->second ? use.path : omission.file;
}

void add_evidence(const WeighedOmission& each, Finding& finding) {
  // Nobody reads further, and a long chain of packages would repeat itself for each of them.
  constexpr std::size_t most_links = 60;
  if (finding.evidence.size() >= most_links) return;
  std::vector<Evidence> chain = each.omission->evidence();
  if (finding.severity == Severity::note) chain.erase(chain.begin(), chain.end() - 1);
  if (chain.size() > most_links) chain.erase(chain.begin() + most_links - 1, chain.end() - 1);
  if (each.first_left) {
    chain.push_back({each.first_left, each.reason});
  } else {
    chain.back().text += "; " + each.reason;
  }
  for (Evidence& link : chain) {
    const auto says_the_same = [&](const Evidence& other) {
      return other.span == link.span && other.text.starts_with(link.text);
    };
    if (std::ranges::none_of(finding.evidence, says_the_same)) finding.evidence.push_back(std::move(link));
  }
}

void keep_first_of_each(Strings& texts) {
  std::set<std::string> seen;
  std::erase_if(texts, [&](const std::string& text) { return !seen.insert(text).second; });
}

/// Each gate with the subjects that it blocks.
using Blocked = std::vector<std::pair<Gate, Strings>>;

void note_blockers(const GateOmission& omission, const std::string& subject, Blocked& blocked) {
  const Gates gates = gates_to_widen(omission);
  for (const Gate& gate : gates) {
    // Any one of the filters that a condition reads is enough.
    if (gate.change_filter && &gate != &*std::ranges::find(gates, Gate::Kind::change_filter, &Gate::kind)) continue;
    auto entry = std::ranges::find(blocked, gate, &Blocked::value_type::first);
    if (entry == blocked.end()) entry = blocked.insert(entry, {gate, {}});
    entry->second.push_back(subject);
  }
}

void add_replay_target(const GateOmission& omission, const std::string& subject,
                       std::vector<ReplayTarget>& replay_targets) {
  const JobRef job = omission.job->job;
  const auto occasion = omission.is_for_push() ? ReplayTarget::Occasion::push : ReplayTarget::Occasion::pull_request;
  if (replay_targets.empty() || replay_targets.back().job != job.job->id ||
      replay_targets.back().occasion != occasion || replay_targets.back().workflow != job.workflow->path()) {
    replay_targets.push_back({.workflow = job.workflow->path(), .job = job.job->id, .occasion = occasion});
  }
  replay_targets.back().files.push_back(subject);
}

void add_remedy(const Blocked& blocked, Finding& finding) {
  Strings advice{advice_for(blocked.front().first, blocked.front().second)};
  bool fixable = finding.severity == Severity::warning;
  for (const auto& [gate, subjects] : blocked) {
    if (gate.span != finding.span) {
      finding.evidence.push_back(
          {gate.span, fmt::format("{} also leaves out {}", name_of(gate), quoted_list(subjects))});
    }
    const auto edit = fixable ? edit_for(gate, subjects) : std::nullopt;
    fixable = edit.has_value();
    if (edit) finding.fix.push_back(*edit);
  }
  if (!fixable) finding.fix.clear();
  if (blocked.size() == 2) advice.push_back("widen " + name_of(blocked.back().first));
  if (blocked.size() > 2) advice.push_back(fmt::format("widen the {} other filters named above", blocked.size() - 1));
  finding.help =
      (finding.severity == Severity::note ? "to start the job for such a change, " : "") + join(advice, ", and ");
}

/// `files` has one entry for each file, and `all` one for each job that uses it.
Finding describe_gap(const Tree& tree, const Omitted& files, const Omitted& all) {
  const Gate& gate = files.front()->omission->gates.front();
  Finding finding{.severity = files.front()->severity(), .span = gate.span, .identity = name_of(gate)};
  std::map<const FileUse*, bool> whole_roots;
  std::map<std::string_view, std::string> subjects;
  std::set<std::string_view> named;
  for (const WeighedOmission* each : files) {
    const std::string& subject = subjects[each->omission->file] = subject_of(tree, *each->omission, files, whole_roots);
    if (!named.insert(subject).second) continue;
    finding.subjects.push_back(subject);
    add_evidence(*each, finding);
    if (each->demotion) finding.demotions.push_back({subject, each->demotion->name, each->demotion->kind});
  }
  Strings jobs;
  Blocked blocked;
  for (const WeighedOmission* each : all) {
    const auto subject = subjects.find(each->omission->file);
    if (subject == subjects.end() || each->severity() != finding.severity) continue;
    add_unique(jobs, each->omission->job->job.job->id);
    note_blockers(*each->omission, subject->second, blocked);
    add_replay_target(*each->omission, subject->second, finding.replay_targets);
  }
  const bool builds = std::ranges::all_of(files, [](auto* each) { return each->omission->use->package != nullptr; });
  finding.message = fmt::format("{} leaves out {}, which {} {}{}", name_of(gate), quoted_list(finding.subjects),
                                quoted_list(jobs, 2), builds ? "build" : "use", jobs.size() == 1 ? "s" : "");
  for (auto& blocker : blocked) keep_first_of_each(blocker.second);
  for (ReplayTarget& target : finding.replay_targets) keep_first_of_each(target.files);
  add_remedy(blocked, finding);
  return finding;
}

struct OmissionsByGate {
  std::vector<WeighedOmission> weighed;
  std::map<Span, Omitted> by_place;
  /// From where a finding stands to its key in `by_place`.
  std::map<Span, Span> places;
};

OmissionsByGate omissions_by_gate(const Analysis& repo) {
  OmissionsByGate found{weigh_omissions(repo)};
  for (const WeighedOmission& each : found.weighed) {
    const Gate& gate = each.omission->gates.front();
    found.by_place[place_to_edit(gate)].push_back(&each);
    found.places.emplace(gate.span, place_to_edit(gate));
  }
  return found;
}

/// Calls `visit` with the arguments of `describe_gap`, once for each finding of one gate.
void for_each_gap(const Omitted& all, const std::function<void(const Omitted& files)>& visit) {
  std::map<std::string_view, const WeighedOmission*> gravest;
  for (const WeighedOmission* each : all) {
    const WeighedOmission*& kept = gravest[each->omission->file];
    if (!kept || each->severity() > kept->severity()) kept = each;
  }
  for (const Severity severity : {Severity::warning, Severity::note}) {
    Omitted files;
    for (const auto& [file, each] : gravest) {
      if (each->severity() == severity) files.push_back(each);
    }
    if (!files.empty()) visit(files);
  }
}

void check_missing_paths(const Analysis& repo, Findings& out) {
  for (const auto& gate : repo.derived<omissions_by_gate>().by_place) {
    for_each_gap(gate.second,
                 [&](const Omitted& files) { out.push_back(describe_gap(repo.tree(), files, gate.second)); });
  }
}

Table reasons_table() {
  Table table{.rows = {{"Reason", "Kind", "Says"}}};
  for (const NoteReason& reason : note_reasons()) {
    table.rows.push_back({fmt::format("`{}`", reason.name), reason.kind == Demotion::Kind::doubt ? "doubt" : "cost",
                          replace_all(reason.wording, "{}", "…")});
  }
  return table;
}

std::optional<Finding> narrow_gap(const Analysis& repo, const Finding& finding, const SubjectTest& keep) {
  std::optional<Finding> left;
  const OmissionsByGate& gates = repo.derived<omissions_by_gate>();
  const Omitted& all = gates.by_place.at(gates.places.at(finding.span));
  for_each_gap(all, [&](const Omitted& files) {
    const auto is_at_place = [&](const WeighedOmission* each) {
      return each->omission->gates.front().span == finding.span;
    };
    if (std::ranges::none_of(files, is_at_place)) return;
    std::map<const FileUse*, bool> whole_roots;
    std::map<std::string, Omitted> by_subject;
    for (const WeighedOmission* each : files) {
      by_subject[subject_of(repo.tree(), *each->omission, files, whole_roots)].push_back(each);
    }
    Omitted kept;
    for (const std::string& subject : finding.subjects) {
      const Omitted& own = by_subject[subject];
      if (!own.empty() && keep(describe_gap(repo.tree(), own, all))) append(kept, own);
    }
    if (!kept.empty()) left = describe_gap(repo.tree(), kept, all);
  });
  return left;
}

}  // namespace

const Rule missing_path{
    .name = "missing-path",
    .summary = "A path filter or changed-files gate leaves out a file or package that the job uses",
    .what =
        "A job runs, tests or installs from a file, or builds a package, but a pull request that changes only that "
        "does not start the job, or the step. The gate may be `paths`, `paths-ignore`, a change-detection action, or "
        "an `if:` or script that looks at the changed files.\n\n"
        "For a file, it is a warning when no job that such a pull request does start reaches the same commands. For a "
        "package, it is a warning when a package that the gate takes depends on it and no started job builds that "
        "dependant; or when the job builds it directly, the gate takes at least half of the others, and no started job "
        "builds it. "
        "Otherwise it is a note, which gives one of the reasons below. "
        "An exclusion that names the file or its extension is taken as deliberate, and is not reported.",
    .why =
        "The change merges without the job that it can break, and the failure shows up later on someone else's "
        "pull request.",
    .fix =
        "Add the file, or `folder/**`, to the gate, and to the job's own gate if that blocks it too. `willrun check "
        "--fix` does so "
        "where the edit is certain.",
    .example = {{".github/workflows/gpu.yml", R"(on:
  pull_request:
    paths: ['gpu/**', '.github/workflows/gpu.yml']
jobs:
  gpu:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: bash ci/test-gpu.sh
)"},
                {"ci/test-gpu.sh", "pytest gpu\n"},
                {"gpu/test_kernels.py", ""}},
    .check = check_missing_paths,
    .narrow = narrow_gap,
    .note_reasons = reasons_table};

}  // namespace willrun::rules
