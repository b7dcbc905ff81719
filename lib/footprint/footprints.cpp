#include "footprint/footprints.h"

#include <fmt/core.h>

#include "footprint/mentions.h"
#include "footprint/recorder.h"
#include "simulate/steps.h"
#include "yaml/parse.h"

namespace willrun {
namespace {

void add_trace(std::shared_ptr<const Trace> trace, const Chain& calls, bool certain, Footprint& into) {
  if (has(into.traces, trace)) return;
  for (const FileUse& use : trace->uses) {
    FileUse& added = into.uses.emplace_back(use);
    added.calls = calls;
    if (certain) continue;
    added.certainty = std::min(added.certainty, Certainty::conditional);
    added.certain_sites.clear();
  }
  into.traces.push_back(std::move(trace));
}

}  // namespace

Footprint Footprints::of(std::span<Run* const> runs, const Job& job) const {
  Footprint footprint;
  // First, so that this is the account of the job's own file that merging keeps.
  footprint.uses.push_back({.path = std::string(job.span.path()),
                            .kind = UseKind::executes,
                            .interpreted = true,
                            .steps = Chain().then({job.span, fmt::format("defines the job `{}`", job.id)})});
  for (Run* run : runs) collect(*run, job, {}, true, footprint);
  merge_uses(footprint.uses);
  return footprint;
}

void Footprints::collect(Run& run, const Job& job, const Chain& calls, bool certain, Footprint& into) const {
  FileUse definition{.path = run.workflow().path(),
                     .kind = UseKind::executes,
                     .certainty = certain ? Certainty::certain : Certainty::conditional,
                     .interpreted = true,
                     .possible_sites = {job.span.offset + 1},
                     .calls = calls};
  if (certain) definition.certain_sites = definition.possible_sites;
  into.uses.push_back(std::move(definition));
  for (const Instance& instance : run.instances(job)) {
    if (!instance.callee) {
      JobContext context(run, job, instance.row.values);
      const auto record = [&] {
        Recorder recorder(*this);
        run_steps(context, &recorder);
        return std::move(recorder).finish();
      };
      add_trace(traces_.get(context, record), calls, certain && instance.row.certain, into);
      continue;
    }
    Run& callee = *instance.callee;
    const Chain longer = calls.then({job.uses->span, fmt::format("calls `{}`", callee.workflow().path())});
    for (const Job& inner : callee.workflow().jobs) {
      const Verdict runs = callee.decision(inner).runs;
      if (runs != Verdict::no)
        collect(callee, inner, longer, certain && instance.row.certain && runs == Verdict::yes, into);
    }
  }
}

const PytestConfig* Footprints::pytest_config(const std::string& path) const {
  const auto& config = pytest_configs_.get(path, [&] { return read_pytest_config(simulator_.tree(), path); });
  return config ? &*config : nullptr;
}

const Makefile& Footprints::makefile(const SourceFile& file) const {
  return makefiles_.get(&file, [&] { return parse_makefile(file); });
}

const yaml::Node& Footprints::document(const std::string& path) const {
  return documents_.get(path, [&] {
    const SourceFile* file = simulator_.tree().read(path);
    return file ? yaml::parse(*file).root : yaml::Node();
  });
}

const Strings& Footprints::mentions(const std::string& path) const {
  return mentions_.get(path, [&] {
    const SourceFile* file = simulator_.tree().read(path);
    return file ? mentioned_files(simulator_.tree(), *file) : Strings();
  });
}

}  // namespace willrun
