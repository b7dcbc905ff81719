#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace willrun {

/// A calendar day in UTC.
struct Date {
  int days_since_epoch = 0;

  /// From `2026-08-22` or `20260822`.
  static std::optional<Date> parse(std::string_view text);
  std::string text() const;

  int operator-(Date earlier) const { return days_since_epoch - earlier.days_since_epoch; }
  auto operator<=>(const Date&) const = default;
};

}  // namespace willrun
