#include "footprint/footprints.h"

#include <fmt/format.h>

#include <set>

#include "base/limits.h"
#include "footprint/mentions.h"
#include "footprint/recorder.h"
#include "footprint/use_set.h"
#include "simulate/steps/steps.h"

namespace willrun {
namespace {

Trace trace_steps(JobContext& context, const Footprints& footprints) {
  Recorder recorder(footprints);
  run_steps(context, &recorder);
  return std::move(recorder).finish();
}

/// Gathers the footprint of one top-level job.
class Collector {
 public:
  Collector(const Job& job, const Footprints& footprints, const ReadCache<Trace>& traces)
      : footprints_(footprints), traces_(traces) {
    // First, so that this is the account of the job's own file that merging keeps.
    uses_.add({.path = std::string(job.span.path()),
               .kind = UseKind::executes,
               .interpreted = true,
               .steps = Chain().then({job.span, fmt::format("defines the job `{}`", job.id)})});
  }

  void collect(Run& run, const Job& job, const Chain& calls, bool certain) {
    add_definition(job, calls, certain);
    for (const Evidence& limit : run.limits_reached(job)) add_unique(skipped_.unknowns, BlindSpot{limit});
    const auto instances = run.instances(job);
    // Rows that bring a new value come first, since the rest mostly repeat them.
    std::vector<const Instance*> repeats;
    for (const Instance& instance : instances) {
      if (brings_new_value(job, instance.row) || &instance == &instances.front()) {
        collect_row(run, job, instance, calls, certain, limits::commands_for_new_rows);
      } else {
        repeats.push_back(&instance);
      }
    }
    for (const Instance* instance : repeats)
      collect_row(run, job, *instance, calls, certain, limits::commands_for_rows);
  }

  Footprint finish() && {
    footprint_.uses = std::move(uses_).sorted();
    if (!skipped_.unknowns.empty()) footprint_.traces.push_back(std::make_shared<const Trace>(std::move(skipped_)));
    return std::move(footprint_);
  }

 private:
  void add_definition(const Job& job, const Chain& calls, bool certain) {
    FileUse definition{.path = std::string(job.span.path()),
                       .kind = UseKind::executes,
                       .certainty = certain ? Certainty::certain : Certainty::conditional,
                       .interpreted = true,
                       .possible_sites = {job.span.offset + 1},
                       .calls = calls};
    if (certain) definition.certain_sites = definition.possible_sites;
    uses_.add(definition);
  }

  bool brings_new_value(const Job& job, const MatrixRow& row) {
    bool is_new = false;
    for (const auto& [key, value] : row.values.members()) {
      is_new = seen_values_.emplace(&job, key, value.members().empty() ? value.text() : expr::to_json(value)).second ||
               is_new;
    }
    return is_new;
  }

  void collect_row(Run& run, const Job& job, const Instance& instance, const Chain& calls, bool certain,
                   std::size_t budget) {
    if (commands_ > budget) {
      // Each value of a repeat was followed in another row, so nothing points at a further file.
      const char* files = budget == limits::commands_for_rows ? "" : "*";
      add_unique(skipped_.unknowns,
                 BlindSpot{{job.span, "this job runs too many commands to follow every row of its matrix"}, files});
      return;
    }
    certain = certain && instance.row.certain;
    if (!instance.callee && run.model().graph().callee(job)) {
      add_unique(skipped_.unknowns,
                 BlindSpot{{job.span,
                            fmt::format("a run makes more than {} calls of reusable workflows", limits::job_instances)},
                           "*"});
      return;
    }
    if (!instance.callee) {
      return add_trace(traces_.get(run, job, instance.row.values, trace_steps, footprints_), calls, certain);
    }
    Run& callee = *instance.callee;
    const Chain longer = calls.then({job.uses->span, fmt::format("calls `{}`", callee.workflow().path())});
    for (const Job& inner : callee.workflow().jobs) {
      const Verdict runs = callee.decision(inner).runs;
      if (runs != Verdict::no) collect(callee, inner, longer, certain && runs == Verdict::yes);
    }
  }

  void add_trace(std::shared_ptr<const Trace> trace, const Chain& calls, bool certain) {
    // Counted each time, so that the result does not depend on which traces happened to be shared.
    commands_ += trace->commands;
    if (!add_unique(added_, std::pair(trace.get(), certain))) return;
    for (const FileUse& use : trace->uses) {
      if (FileUse* added = uses_.add(use, certain ? Certainty::certain : Certainty::conditional)) added->calls = calls;
    }
    add_unique(footprint_.traces, std::move(trace));
  }

  const Footprints& footprints_;
  const ReadCache<Trace>& traces_;
  Footprint footprint_;
  UseSet uses_;
  Trace skipped_;
  std::vector<std::pair<const Trace*, bool>> added_;
  std::set<std::tuple<const Job*, std::string, std::string>> seen_values_;
  std::size_t commands_ = 0;
};

}  // namespace

Footprint Footprints::of(std::span<Run* const> runs, const Job& job) const {
  Collector collector(job, *this, traces_);
  for (Run* run : runs) collector.collect(*run, job, {}, true);
  return std::move(collector).finish();
}

const PytestConfig* Footprints::pytest_config(const std::string& path) const {
  const auto& config = pytest_configs_.get(path, [&] { return read_pytest_config(model_.tree(), path); });
  return config ? &*config : nullptr;
}

const Strings& Footprints::mentions(const std::string& path) const {
  return mentions_.get(path, [&] {
    const SourceFile* file = model_.tree().read(path);
    return file ? mentioned_files(model_.tree(), *file) : Strings();
  });
}

}  // namespace willrun
