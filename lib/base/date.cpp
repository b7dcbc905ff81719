#include "base/date.h"

#include <fmt/format.h>

#include <chrono>

#include "base/text.h"

namespace willrun {

std::optional<Date> Date::parse(std::string_view text) {
  const bool dashed = text.size() == 10 && text[4] == '-' && text[7] == '-';
  const std::string digits = dashed ? replace_all(text, "-", "") : std::string(text);
  if (digits.size() != 8 || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  const int number = std::stoi(digits);
  const auto day = std::chrono::year(number / 10'000) / (number / 100 % 100) / (number % 100);
  if (!day.ok()) return std::nullopt;
  return Date{static_cast<int>(std::chrono::sys_days(day).time_since_epoch().count())};
}

std::string Date::text() const {
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(days_since_epoch))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                     static_cast<unsigned>(day.day()));
}

}  // namespace willrun
