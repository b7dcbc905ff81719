#pragma once

#include <optional>
#include <string>

#include "pins/pins.h"

namespace willrun::pins {

/// What has become, or is about to become, of a pinned runner, action or runtime.
struct Retirement {
  /// From the least to the most pressing.
  enum class Urgency : std::uint8_t { old, unsupported, shut_down };

  Urgency urgency = Urgency::old;
  /// Completes a sentence whose subject is the pin.
  std::string fate;
  std::string advice;
  /// Where the fact is published.
  std::string source;
};

/// Nothing for what is current on that day, and for whatever the tables do not list.
std::optional<Retirement> retirement_of(const Pin& pin, Date as_of);

}  // namespace willrun::pins
