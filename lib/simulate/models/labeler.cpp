#include "simulate/models/labeler.h"

#include <fmt/format.h>

#include "simulate/models/actions_labeler.h"
#include "simulate/models/pytorch_labeler.h"

namespace willrun {
namespace {

std::vector<Verdict> label_verdicts(const Labeler& labeler, const Event& pull_request) {
  if (labeler.job.job && !labeler.doubt) return actions_labeler_verdicts(labeler, pull_request);
  std::vector<Verdict> verdicts;
  verdicts.reserve(labeler.rules.pairs.size());
  for (const yaml::Pair& label : labeler.rules.pairs) {
    verdicts.push_back(labeler.doubt ? Verdict::maybe : pytorch_rules_hold(label.value, pull_request));
  }
  return verdicts;
}

}  // namespace

std::vector<Labeler> find_labelers(const JobGraph& graph) {
  std::vector<Labeler> labelers;
  for (const Workflow& workflow : graph.workflows()) {
    for (const Job& job : workflow.jobs) {
      for (const Step& step : job.steps) {
        if (!step.uses || step.uses->repository != "actions/labeler") continue;
        if (!workflow.only_called())
          labelers.push_back(read_actions_labeler(graph.tree(), step, {&workflow, &job}, {}));
        for (const JobRef caller : graph.callers(workflow)) {
          labelers.push_back(read_actions_labeler(graph.tree(), step, {&workflow, &job}, caller));
        }
      }
    }
  }
  if (auto bot = find_pytorch_labeler(graph.tree())) labelers.push_back(std::move(*bot));
  return labelers;
}

std::vector<AddedLabel> labels_for(const Labeler& labeler, const Event& pull_request) {
  std::vector<AddedLabel> labels;
  if (pull_request.change && pull_request.change->empty()) return labels;
  const std::vector<Verdict> verdicts = label_verdicts(labeler, pull_request);
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const Verdict added = verdicts[index];
    if (added == Verdict::no) continue;
    const yaml::Node& label = labeler.rules.pairs[index].key;
    const std::string reason = fmt::format("{} {} the label `{}`", labeler.job.job ? "actions/labeler" : "the bot",
                                           added == Verdict::yes ? "adds" : "may add", label.text());
    labels.push_back({label.text(), added, {label.span, reason}, labeler.fires_events});
  }
  return labels;
}

}  // namespace willrun
