#include "analysis/analysis.h"

#include "analysis/families.h"
#include "analysis/inference.h"
#include "analysis/omissions.h"
#include "pins/pins.h"

namespace willrun {

Analysis::Analysis(const Tree& tree, Settings settings, Date as_of)
    : graph_(tree),
      settings_(with_inferred_names(std::move(settings), graph_)),
      as_of_(as_of),
      simulator_(std::make_unique<Simulator>(graph_, settings_)),
      footprints_(std::make_unique<Footprints>(*simulator_)),
      reach_(std::make_unique<Reach>(*simulator_, *footprints_)) {}

Analysis::~Analysis() = default;

const std::vector<Omission>& Analysis::omissions() const {
  return *omissions_.get([&] { return std::make_unique<const std::vector<Omission>>(find_omissions(*this)); });
}

const pins::Inventory& Analysis::pins() const {
  return *pins_.get([&] {
    std::vector<pins::JobInput> jobs;
    for (const JobReach* job : reach_->jobs()) jobs.push_back({job->job.job, job->may_run ? &job->footprint : nullptr});
    return std::make_unique<const pins::Inventory>(pins::collect(*simulator_, *footprints_, jobs));
  });
}

const std::vector<Family>& Analysis::families() const {
  return *families_.get([&] { return std::make_unique<const std::vector<Family>>(find_families(*this)); });
}

}  // namespace willrun
