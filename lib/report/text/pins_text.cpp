#include "report/text/pins_text.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "report/screen.h"
#include "rules/pins/lost_pins.h"

namespace willrun::report {
namespace {

void show_pin_users(Screen& screen, const PinPlace& place, bool all) {
  Strings names;
  names.reserve(place.jobs.size());
  for (const PinUser& job : place.jobs) names.push_back(job_name(job.workflow, job.id));
  screen.line(6, {{names.empty() ? "no job found that uses it" : "used by " + in_prose(names, all ? names.size() : 3),
                   Tone::faint}});
}

void show_pin_answer(Screen& screen, const online::Answer& answer) {
  const Tone doubtful = answer.state == online::State::unknown ? Tone::yellow : Tone::red;
  screen.line(4, {{name_of(answer.state), answer.state == online::State::exists ? Tone::green : doubtful},
                  {answer.reason.empty() ? "" : ": " + answer.reason},
                  {answer.newer.empty() ? "" : "; the newest release is " + answer.newer}});
}

void show_pinned_version(Screen& screen, const PinnedVersion& version, bool all, const online::Answers& answers) {
  const std::string remark = version.age_days ? fmt::format("is {} days old", *version.age_days) : version.fate;
  screen.line(2, {{version.version, Tone::cyan}, {remark.empty() ? "" : " "}, {remark, Tone::yellow}});
  if (const online::Answer* answer = rules::worst_answer(version.pins, answers)) show_pin_answer(screen, *answer);
  for (const PinPlace& place : version.places) {
    screen.evidence(4, {place.span, place.text});
    show_pin_users(screen, place, all);
  }
}

}  // namespace

std::string pins_text(const PinList& list, TextStyle style, const online::Answers& answers) {
  Screen screen(style.colour);
  if (list.empty()) screen.line(0, {{"No pin found."}});
  for (const PinnedThing& thing : list) {
    screen.paragraph();
    screen.line(0, {{thing.name, Tone::strong},
                    {fmt::format(" ({}{}{})", thing.ecosystem, thing.ecosystem.empty() ? "" : " ", thing.kind)}});
    for (const PinnedVersion& version : thing.versions) show_pinned_version(screen, version, style.all, answers);
  }
  return screen.take();
}

}  // namespace willrun::report
