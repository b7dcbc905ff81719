#include "siblings/probes.h"

#include <fmt/format.h>

#include <functional>
#include <map>

#include "analysis/example_events.h"
#include "analysis/job_roles.h"
#include "analysis/reach.h"
#include "base/path.h"
#include "siblings/directories.h"

namespace willrun {
namespace {

constexpr std::size_t most_probes_of_a_kind = 8;

using Answer = Outcome::Answer;
using Obstacle = Outcome::Obstacle;

Outcome refused_by_trigger(const Start& start) {
  const TriggerResult& result = start.trigger;
  Outcome outcome{.answer = Answer::no, .obstacle = Obstacle::no_trigger, .reason = result.reason};
  const std::optional<Filter>& refs = start.event->is_tag_push() ? result.trigger->tags : result.trigger->branches;
  if (result.by_paths) {
    outcome.obstacle = Obstacle::gate;
  } else if (refs && refs->key == result.reason.span) {
    outcome.obstacle = Obstacle::ref_filter;
    outcome.filter = &*refs;
  }
  return outcome;
}

Outcome outcome_in(const Start& start, const Job& job) {
  if (!start.run) return refused_by_trigger(start);
  const Decision& decision = start.run->decision(job);
  if (decision.runs == Verdict::no) {
    if (!decision.gates.empty()) {
      return {Answer::no, Obstacle::gate, {decision.gates.front().span, "this gate leaves the file out"}};
    }
    return {Answer::no, Obstacle::condition, start.run->explain(job).back()};
  }
  if (verdict_in(start, job) == Verdict::yes) return {Answer::yes};
  const bool trigger_known = start.trigger.starts == Verdict::yes || start.trigger.by_paths;
  const bool job_known = decision.runs == Verdict::yes || (!decision.gates.empty() && decision.unknowns.empty());
  if (start.event->change || !trigger_known || !job_known) return {Answer::maybe};
  Outcome outcome{.answer = Answer::some_changes};
  if (start.trigger.by_paths) {
    outcome.gates.push_back({.span = start.trigger.reason.span, .trigger = start.trigger.trigger});
  }
  append(outcome.gates, decision.gates);
  return outcome;
}

/// The best that any of the member's jobs does.
Outcome outcome_of(Simulation& simulation, const Member& member) {
  Outcome best;
  for (const Start& start : simulation.starts(*member.workflow)) {
    for (const Job* job : member.jobs) {
      Outcome outcome = outcome_in(start, *job);
      if (outcome.answer == Answer::yes) return outcome;
      if (outcome.answer == best.answer) add_all_unique(best.gates, outcome.gates);
      if (outcome.answer > best.answer) best = std::move(outcome);
    }
  }
  if (best.answer != Answer::not_asked) return best;
  const std::string reason = fmt::format("does not listen to `{}`", simulation.event().name);
  return {Answer::no, Obstacle::no_trigger, {member.workflow->on, reason}};
}

/// A tracked file that a gate's entry stands for; empty when there is none.
std::string file_for_entry(const Tree& tree, const std::string& entry) {
  if (tree.find(entry)) return entry;
  if (!contains(without_suffix(entry, "**"), '*')) return typical_file(tree.with_prefix(without_suffix(entry, "**")));
  const Entry* match = tree.first_match(Glob::filter(entry));
  return match ? match->path : std::string();
}

/// Probes one family after another, with one simulation for each distinct event.
class Prober {
 public:
  explicit Prober(const Analysis& repo) : repo_(repo), main_(repo.settings().default_branch) {}

  void probe(Family& family) {
    family_ = &family;
    add_pushes();
    add({Probe::Kind::schedule, "schedule", "a schedule", "schedule"}, named_event("schedule"));
    add({Probe::Kind::merge_queue, "merge queue", "the merge queue", "merge_group"}, named_event("merge_group"));
    add_pull_requests();
    add_labels();
    add_change({Probe::Kind::own_file, "own file", "a change to its own file"},
               [](const Member& member) { return member.workflow->path(); });
    add_change({Probe::Kind::own_directory, "own folder", "a change in its own folder"},
               [](const Member& member) { return member.directory_file; });
    add_shared_files();
    add_gate_entries();
  }

 private:
  static Event named_event(const char* name) {
    Event event = ordinary_pull_request();
    event.name = name;
    return event;
  }

  Simulation& simulation(const std::string& key, const Event& event) {
    return simulations_.try_emplace(key, repo_.model(), event).first->second;
  }

  void add(Probe probe, const Event& event) {
    Simulation& shared = simulation(probe.phrase, event);
    for (Member& member : family_->members) member.outcomes.push_back(outcome_of(shared, member));
    family_->probes.push_back(std::move(probe));
  }

  /// `file_for` gives the file that a pull request changes, or nothing when the probe is not for that member.
  void add_change(Probe probe, const std::function<std::string(const Member&)>& file_for) {
    const std::size_t any_change = family_->column(Probe::Kind::pull_request);
    for (Member& member : family_->members) {
      const std::string file = file_for(member);
      Outcome outcome = file.empty() ? Outcome() : member.outcomes[any_change];
      // A `yes` under an unknown change holds for this one too, but a `no` may give way to an automatic label.
      const bool open = outcome.answer != Answer::yes && (outcome.answer != Answer::no || has_labels(member));
      if (!file.empty() && open) {
        outcome = outcome_of(simulation("/" + file, ordinary_pull_request().changing({{file}})), member);
      }
      member.outcomes.push_back(std::move(outcome));
    }
    family_->probes.push_back(std::move(probe));
  }

  bool has_labels(const Member& member) const { return !repo_.reach().of(*member.workflow).labels.empty(); }

  /// An example for each pattern that two or more members list, other than the default branch and the labels' tags.
  std::vector<std::pair<std::string, std::string>> shared_refs(std::string_view event,
                                                               std::optional<Filter> Trigger::*list) const {
    std::map<std::string_view, std::size_t> listings;
    std::vector<std::pair<std::string, std::string>> refs;
    for (const Member& member : family_->members) {
      const Trigger* trigger = member.workflow->trigger(event);
      if (!trigger || !(trigger->*list) || (trigger->*list)->ignores) continue;
      for (const Pattern& pattern : (trigger->*list)->patterns) {
        if (pattern.negated || pattern.text == main_ || pattern.text.starts_with(repo_.settings().label_prefix))
          continue;
        if (++listings[pattern.text] != 2 || refs.size() == most_probes_of_a_kind) continue;
        if (const auto example = example_ref(pattern)) refs.emplace_back(pattern.text, *example);
      }
    }
    return refs;
  }

  void add_pushes() {
    auto branches = shared_refs("push", &Trigger::branches);
    branches.emplace(branches.begin(), main_, main_);
    for (const auto& [pattern, name] : branches) {
      add({Probe::Kind::branch, "push " + pattern, fmt::format("a push to `{}`", name), pattern},
          ordinary_push("refs/heads/" + name));
    }
    for (const auto& [pattern, name] : shared_refs("push", &Trigger::tags)) {
      add({Probe::Kind::tag, "tag " + pattern, fmt::format("a push of the tag `{}`", name), pattern},
          ordinary_push("refs/tags/" + name));
    }
  }

  void add_pull_requests() {
    Event event = ordinary_pull_request();
    add({Probe::Kind::pull_request, "pull request", "a pull request", "pull_request"}, event);
    event.fork = true;
    add({Probe::Kind::fork, "fork", "a pull request from a fork"}, event);
    event.fork = false;
    for (const auto& [pattern, name] : shared_refs("pull_request", &Trigger::branches)) {
      event.base = name;
      add({Probe::Kind::base, "PR to " + pattern, fmt::format("a pull request to `{}`", name), pattern}, event);
    }
  }

  void add_labels() {
    std::map<std::pair<std::string, bool>, std::vector<const Member*>> listeners;
    for (const Member& member : family_->members) {
      for (const LabelUse& use : repo_.reach().of(*member.workflow).labels) {
        add_unique(listeners[{use.label, use.kind == LabelUse::Kind::tag}], &member);
      }
    }
    std::size_t added = 0;
    for (const auto& [key, members] : listeners) {
      const auto& [label, is_tag] = key;
      if (members.size() < 2 || ++added > most_probes_of_a_kind) continue;
      if (is_tag) {
        add({Probe::Kind::tag, label, fmt::format("the tag that the label `{}` brings", label), label + "/*"},
            ordinary_push(fmt::format("refs/tags/{}/{}", label, Event::number)));
        continue;
      }
      Event event = ordinary_pull_request();
      event.labels = {label};
      add({Probe::Kind::label, "label " + label, fmt::format("a pull request labelled `{}`", label), label}, event);
    }
  }

  void add_shared_files() {
    std::map<std::string, std::vector<const Member*>> users;
    for (const Member& member : family_->members) {
      for (const Job* job : member.jobs) {
        for (const FileUse& use : repo_.reach().of({member.workflow, job}).footprint.uses) {
          const bool is_entry = use.kind >= UseKind::sources && use.certainty == Certainty::certain;
          if (is_entry && !is_through_script(use.via)) add_unique(users[use.path], &member);
        }
      }
    }
    std::size_t added = 0;
    for (const auto& entry : users) {
      const std::string& file = entry.first;
      if (!is_consensus(entry.second.size() - 1, family_->members.size() - 1)) continue;
      if (++added > most_probes_of_a_kind) return;
      add_change({Probe::Kind::shared_file, std::string(path::name(file)), fmt::format("a change to `{}`", file), file},
                 [&](const Member& member) { return has(entry.second, &member) ? file : std::string(); });
    }
  }

  /// Members are compared with those that are gated in the same way, under `on:` or in their jobs.
  void add_gate_entries() {
    const std::size_t any_change = family_->column(Probe::Kind::pull_request);
    std::map<bool, std::vector<const Member*>> gated;
    for (const Member& member : family_->members) {
      const Gates& gates = member.outcomes[any_change].gates;
      if (!gates.empty()) gated[gates.front().kind == Gate::Kind::trigger].push_back(&member);
    }
    for (const auto& [by_trigger, members] : gated) add_gate_entries(members);
  }

  void add_gate_entries(const std::vector<const Member*>& gated) {
    std::map<std::string, std::size_t> listings;
    for (const Member* member : gated) {
      for (const std::string& entry : gate_entries(*family_, *member)) ++listings[entry];
    }
    std::size_t added = 0;
    for (const auto& [entry, count] : listings) {
      if (count < 2 || count + 1 != gated.size()) continue;
      if (std::ranges::find(family_->probes, entry, &Probe::entry) != family_->probes.end()) continue;
      const std::string file = file_for_entry(repo_.tree(), entry);
      if (file.empty() || ++added > most_probes_of_a_kind) continue;
      add_change({Probe::Kind::gate_entry, entry, fmt::format("a change to `{}`", file), entry},
                 [&](const Member& member) { return has(gated, &member) ? file : std::string(); });
    }
  }

  const Analysis& repo_;
  const std::string& main_;
  Family* family_ = nullptr;
  std::map<std::string, Simulation> simulations_;
};

}  // namespace

void probe_families(const Analysis& repo, std::vector<Family>& families) {
  Prober prober(repo);
  for (Family& family : families) prober.probe(family);
}

Strings gate_entries(const Family& family, const Member& member) {
  Strings entries;
  const auto add_patterns = [&](const std::vector<Pattern>& patterns) {
    for (const Pattern& pattern : patterns) {
      if (!pattern.negated) add_unique(entries, pattern.text);
    }
  };
  bool searches_list = false;
  for (const Gate& gate : member.outcomes[family.column(Probe::Kind::pull_request)].gates) {
    if (gate.trigger && !gate.trigger->paths->ignores) add_patterns(gate.trigger->paths->patterns);
    if (gate.change_filter) add_patterns(gate.change_filter->patterns);
    searches_list = searches_list || gate.kind == Gate::Kind::script || gate.kind == Gate::Kind::condition;
  }
  if (!searches_list) return entries;
  for (const Job* job : member.jobs) {
    for (const TextSearch& search : text_searches(*job)) {
      if (search.haystack->path.front() == "needs") add_unique(entries, search.needle.text);
    }
  }
  return entries;
}

std::optional<std::string> example_ref(const Pattern& pattern) {
  if (pattern.glob.is_literal()) return pattern.glob.prefix();
  return admitted_name(Filter{.patterns = {pattern}}, "topic");
}

}  // namespace willrun
