#include "rules/pins/lost_pins.h"

#include <fmt/format.h>

#include <array>

#include "analysis/every_pin.h"
#include "base/lists.h"
#include "base/partial_text.h"
#include "base/regex.h"
#include "pins/copies.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

using online::Service;
using online::State;

/// The command that takes a pin, with the lines that backslashes join to it.
std::string_view command_of(const pins::Pin& pin) {
  const Span place = pin.use ? pin.use : pin.span;
  const SourceFile& file = *place.file;
  int first = place.line();
  while (first > 1 && file.line_text(first - 1).ends_with('\\')) --first;
  int last = file.line_at(place.end());
  while (last < file.line_count() && file.line_text(last).ends_with('\\')) ++last;
  return std::string_view(file.text())
      .substr(file.line_start(first), file.line_start(last + 1) - file.line_start(first));
}

/// A command that logs in, sends data or has a source of its own may well get what we would not.
std::string obstacle_in_command(const pins::Pin& pin, Service service) {
  static const Regex more_than_get(
      R"((?i:authorization|token:|cookie)|\b(curl|wget|aria2c)\b([^|;&]|&[^&])*\s)"
      R"((-[fsSLk]*[udFTX]|--(user\b[^-]|http-user|netrc|oauth2|data|form|json|post|upload)))");
  static const Regex own_source(R"([\s:](--)?registry[\s=]|\s--(index|git|path)[\s=]|@npm:)");
  if (service == Service::download) {
    return more_than_get.found_in(command_of(pin)) ? "the command logs in or sends data, which willrun never does" : "";
  }
  // A Python pin knows its indexes.
  const bool has_own_source = service != Service::python && own_source.found_in(command_of(pin));
  return has_own_source ? "the command has a source of its own, which is not asked" : "";
}

std::optional<online::Question> question_about_repository(const pins::Pin& pin) {
  static const Regex on_github(R"(^(?:git\+)?https://github\.com/([^/]+/[^/]+?)(?:\.git)?/?$)");
  static const Regex commit("[0-9a-f]{7,40}");
  const auto repository = on_github.find(pin.address);
  // The version alone would not do for the ref, since a tag may be `v$VERSION`.
  const bool is_commit = commit.matches_whole(pin.version);
  const std::string& ref = pin.ref.empty() && is_commit ? pin.version : pin.ref;
  if (!repository || ref.empty()) return std::nullopt;
  return online::Question{.service = Service::github,
                          .name = std::string((*repository)[1]),
                          .version = is_commit ? "" : pin.version,
                          .ref = ref};
}

std::string spelled(const pins::Pin& pin) {
  if (pin.kind == pins::Kind::action) return fmt::format("`{}@{}`", pin.name, pin.ref);
  return fmt::format("`{} {}`", pin.name, pin.version);
}

Finding describe_loss(std::span<const pins::Pin* const> lost, const online::Answers& answers,
                      const pins::Documents& documents) {
  const pins::Pin& pin = *lost.front();
  const online::Answer& answer = *answer_about(pin, answers);
  std::vector<Evidence> evidence = pins::evidence_of(lost);
  Strings reasons{answer.reason};
  for (const pins::Pin* each : lost) {
    for (const Span part : each->parts) add_unique(evidence, Evidence{part, "a part of the version"});
    if (const std::string& reason = answer_about(*each, answers)->reason; add_unique(reasons, reason))
      evidence.push_back({each->span, reason});
  }
  append(evidence, documents.copies(lost));
  const bool gone = answer.state == State::gone;
  return {.rule = std::string(stale_pin.name),
          .span = pin.span,
          .message = fmt::format("{} {}: {}", spelled(pin), gone ? "is gone" : "was yanked", answer.reason),
          .help = fmt::format("move to a version that {}; `willrun pins --online {}` shows any newer release",
                              gone ? "still exists" : "its publisher has not withdrawn", pin.name),
          .subjects = {pin.name},
          .evidence = std::move(evidence),
          .identity = fmt::format("{} {}", spelled(pin), name_of(answer.state))};
}

void report_losses(const Analysis& repo, const online::Answers& answers, Findings& out) {
  const pins::Documents documents(repo.tree());
  for (const std::span<const pins::Pin> named : pins::by_name(every_pin(repo))) {
    std::map<std::pair<std::string, State>, std::vector<const pins::Pin*>> losses;
    for (const pins::Pin& pin : named) {
      const online::Answer* answer = answer_about(pin, answers);
      if (answer && (answer->state == State::gone || answer->state == State::yanked))
        losses[{spelled(pin), answer->state}].push_back(&pin);
    }
    for (const auto& [key, lost] : losses) out.push_back(describe_loss(lost, answers, documents));
  }
}

/// For each line with a nightly that was asked about, whether every question had an answer.
using SettledNightlies = std::map<std::tuple<const SourceFile*, int, Date>, bool>;

SettledNightlies settled_nightlies(const Analysis& repo, const online::Answers& answers) {
  SettledNightlies settled;
  for (const pins::Pin& pin : every_pin(repo).pins) {
    const auto built = pins::nightly_date(pin.version);
    const online::Answer* answer = built ? answer_about(pin, answers) : nullptr;
    if (!answer) continue;
    std::vector<Span> places = pin.parts;
    places.push_back(pin.span);
    // The guess stands at the command when the version is written in parts.
    if (pin.use) places.push_back(pin.use);
    for (const Span place : places) {
      bool& known = settled.try_emplace({place.file, place.line(), *built}, true).first->second;
      known = known && answer->state != State::unknown;
    }
  }
  return settled;
}

/// Leaves a finding about the age of nightlies with those whose fate is still open. False when none is.
bool keep_open_guesses(const Analysis& repo, const SettledNightlies& settled, Finding& guess) {
  std::vector<const pins::Pin*> open;
  bool any_settled = false;
  for (const pins::Pin& pin :
       std::ranges::equal_range(repo.pins().pins, guess.subjects.front(), {}, &pins::Pin::name)) {
    const auto built = pins::nightly_date(pin.version);
    if (!built || std::ranges::find(guess.evidence, pin.span, &Evidence::span) == guess.evidence.end()) continue;
    const auto known = settled.find({pin.span.file, pin.span.line(), *built});
    if (known != settled.end() && known->second) {
      any_settled = true;
    } else {
      open.push_back(&pin);
    }
  }
  if (!any_settled || open.empty()) return !any_settled;
  const auto built = [&](const pins::Pin* pin) { return pins::nightly_date(pin->version).value_or(repo.as_of()); };
  const pins::Pin* oldest = std::ranges::min(open, {}, built);
  guess.span = oldest->span;
  guess.message = fmt::format("`{}` is pinned to the nightly `{}`, which is {} days old", oldest->name, oldest->version,
                              repo.as_of() - built(oldest));
  guess.evidence = pins::evidence_of(open);
  return true;
}

}  // namespace

std::optional<online::Question> question_about(const pins::Pin& pin) {
  // A clone is found in the text of a job's scripts, and not among its commands.
  const bool is_used = pin.reached || (pin.kind == pins::Kind::git && !pin.jobs.empty());
  if (!is_used || pin.conda) return std::nullopt;
  online::Question question{.name = pin.name, .version = pin.version, .series = pin.series};
  switch (pin.kind) {
    case pins::Kind::git:
    case pins::Kind::hook:
      return question_about_repository(pin);
    case pins::Kind::action:
      question.service = Service::github;
      question.ref = pin.ref;
      return question;
    case pins::Kind::python:
      if (pin.indexes != Strings{std::string(pins::default_index)}) question.indexes = pin.indexes;
      break;
    case pins::Kind::npm:
      question.service = Service::npm;
      break;
    case pins::Kind::cargo:
      question.service = Service::crates;
      break;
    case pins::Kind::download:
      question.service = Service::download;
      question.name = pin.address.empty() ? unknown_text : pin.address;
      break;
    default:
      return std::nullopt;
  }
  question.obstacle = obstacle_in_command(pin, question.service);
  return question;
}

const online::Answer* answer_about(const pins::Pin& pin, const online::Answers& answers) {
  const auto question = answers.empty() ? std::nullopt : question_about(pin);
  const auto found = question ? answers.find(*question) : answers.end();
  return found == answers.end() ? nullptr : &found->second;
}

const online::Answer* worst_answer(std::span<const pins::Pin* const> pins, const online::Answers& answers) {
  for (const State state : {State::gone, State::yanked, State::unknown, State::exists}) {
    for (const pins::Pin* pin : pins) {
      if (const online::Answer* answer = answer_about(*pin, answers); answer && answer->state == state) return answer;
    }
  }
  return nullptr;
}

Findings stale_pins_given(const Analysis& repo, const online::Answers& answers) {
  const SettledNightlies settled = settled_nightlies(repo, answers);
  Findings findings;
  for (Finding& finding : run(repo, std::array{&stale_pin})) {
    const bool is_guess = contains(finding.identity, " nightly ");
    if (!is_guess || keep_open_guesses(repo, settled, finding)) findings.push_back(std::move(finding));
  }
  report_losses(repo, answers, findings);
  return findings;
}

std::vector<Evidence> unanswered_pins(const Analysis& repo, const online::Answers& answers) {
  std::vector<Evidence> unknowns;
  for (const pins::Pin& pin : every_pin(repo).pins) {
    const online::Answer* answer = answer_about(pin, answers);
    if (!answer || answer->state != State::unknown) continue;
    unknowns.push_back(
        {pin.span, fmt::format("cannot tell whether {} still exists: {}", spelled(pin), answer->reason)});
  }
  return unknowns;
}

}  // namespace willrun::rules
