#include "analysis/every_pin.h"

#include "analysis/analysis.h"

namespace willrun {
namespace {

pins::Inventory survey_pins(const Analysis& repo) { return pins::survey(repo.model(), repo.footprints(), repo.pins()); }

}  // namespace

const pins::Inventory& every_pin(const Analysis& repo) { return repo.derived<survey_pins>(); }

}  // namespace willrun
