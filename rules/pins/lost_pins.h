#pragma once

#include <optional>
#include <span>

#include "online/online.h"
#include "pins/pins.h"
#include "rules/rule.h"

/// What `--online` adds to `stale-pin`. The asking is left to the command.
namespace willrun::rules {

/// Nothing for a pin that no job uses, or that no service of ours knows, such as a runner or an image.
std::optional<online::Question> question_about(const pins::Pin& pin);

/// Null for a pin that was not asked about.
const online::Answer* answer_about(const pins::Pin& pin, const online::Answers& answers);
/// Of gone, yanked, unknown and exists, the first that any of the pins is; null when none was asked about.
const online::Answer* worst_answer(std::span<const pins::Pin* const> pins, const online::Answers& answers);

/// The findings of `stale-pin`, with what is gone or yanked, and without the guesses that an answer has settled.
Findings stale_pins_given(const Analysis& repo, const online::Answers& answers);

/// The pins that were asked about in vain.
std::vector<Evidence> unanswered_pins(const Analysis& repo, const online::Answers& answers);

}  // namespace willrun::rules
