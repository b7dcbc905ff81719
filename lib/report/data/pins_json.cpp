#include "report/data/pins_json.h"

#include <nlohmann/json.hpp>

#include "rules/pins/lost_pins.h"

namespace willrun::report {
namespace {

using Json = nlohmann::ordered_json;

Json pin_place_json(const PinPlace& place) {
  Json jobs = Json::array();
  for (const PinUser& job : place.jobs) jobs.push_back({{"workflow", job.workflow}, {"id", job.id}});
  return {{"file", place.span.path()}, {"line", place.span.line()}, {"text", place.text}, {"jobs", std::move(jobs)}};
}

Json pinned_version_json(const PinnedVersion& version, const online::Answers& answers) {
  Json object{{"version", version.version}};
  if (version.age_days) object["age_days"] = *version.age_days;
  if (!version.fate.empty()) object["fate"] = version.fate;
  if (const online::Answer* answer = rules::worst_answer(version.pins, answers)) {
    object["online"]["state"] = name_of(answer->state);
    if (!answer->reason.empty()) object["online"]["reason"] = answer->reason;
    if (!answer->newer.empty()) object["online"]["newer"] = answer->newer;
  }
  for (const PinPlace& place : version.places) object["places"].push_back(pin_place_json(place));
  return object;
}

Json pinned_thing_json(const PinnedThing& thing, const online::Answers& answers) {
  Json object{{"name", thing.name}, {"kind", thing.kind}};
  if (!thing.ecosystem.empty()) object["ecosystem"] = thing.ecosystem;
  for (const PinnedVersion& version : thing.versions)
    object["versions"].push_back(pinned_version_json(version, answers));
  return object;
}

}  // namespace

std::string pins_json(const PinList& list, const online::Answers& answers) {
  Json document{{"schema", 1}, {"pins", Json::array()}};
  for (const PinnedThing& thing : list) document["pins"].push_back(pinned_thing_json(thing, answers));
  return document.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace willrun::report
