#include "workflow/schedule.h"

#include <fmt/format.h>

#include <array>
#include <bitset>

#include "base/lists.h"
#include "base/wording.h"
#include "workflow/time_zones.h"

namespace willrun {
namespace {

struct CronField {
  std::string_view noun;
  long long first = 0;
  long long last = 0;
  std::string_view names;
};

constexpr std::array cron_fields{
    CronField{"minute", 0, 59},
    CronField{"hour", 0, 23},
    CronField{"day of the month", 1, 31},
    CronField{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
    CronField{"day of the week", 0, 6, "sun mon tue wed thu fri sat"},
};

constexpr std::size_t minutes_in_hour = 60;
constexpr std::size_t shortest_interval = 5;
using CronValues = std::bitset<minutes_in_hour>;

std::optional<long long> cron_value(std::string_view text, const CronField& field) {
  const std::vector<std::string_view> names = split_words(field.names);
  const auto named = std::ranges::find(names, to_lower(text));
  if (named != names.end()) return field.first + (named - names.begin());
  const auto number = parse_integer(text);
  return number && *number >= field.first && *number <= field.last ? number : std::nullopt;
}

/// For `*`, `A` or `A-B`, with any `/STEP`. A range that runs backwards has no values.
std::optional<CronValues> cron_values(std::string_view item, const CronField& field) {
  const std::string_view range = before(item, '/');
  const auto step = contains(item, '/') ? parse_integer(after(item, '/')) : 1;
  const auto first = range == "*" ? field.first : cron_value(before(range, '-'), field);
  auto last = range == "*" || contains(item, '/') ? field.last : first;
  if (contains(range, '-')) last = cron_value(after(range, '-'), field);
  if (!step || *step < 1 || !first || !last) return std::nullopt;
  CronValues values;
  for (long long value = *first; value <= *last; ++value) {
    values[static_cast<std::size_t>(value)] = (value - *first) % *step == 0;
  }
  return values;
}

bool has_close_minutes(const CronValues& minutes) {
  for (std::size_t gap = 1; gap < shortest_interval; ++gap) {
    if ((minutes & (minutes >> gap)).any()) return true;
  }
  return false;
}

Problem too_frequent(const yaml::Node& cron, std::string_view minute, std::string_view hour) {
  // `* 3 * * *` was meant as once a day, whereas `* * * * *` asks for as often as GitHub allows.
  const bool is_slip = minute == "*" && hour != "*";
  return {cron.span,
          fmt::format("the schedule `{}` fires {}; GitHub starts a run every five minutes at most",
                      abbreviated(cron.text()), is_slip ? "every minute of its hours" : "less than five minutes apart"),
          is_slip ? "write one minute, such as `0`, in the first field" : "keep the minutes five or more apart",
          is_slip ? Severity::warning : Severity::note};
}

}  // namespace

std::optional<Problem> cron_problem(const yaml::Node& cron) {
  const std::vector<std::string_view> words = split_words(cron.text());
  if (words.size() != cron_fields.size()) {
    return Problem{cron.span, fmt::format("the schedule `{}` does not have five fields", abbreviated(cron.text())),
                   "give the minute, hour, day of the month, month and day of the week"};
  }
  CronValues minutes;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const CronField& field = cron_fields[index];
    for (const std::string_view item : split(words[index], ',')) {
      const std::optional<CronValues> values = cron_values(item, field);
      if (values && index == 0) minutes |= *values;
      if (values && values->any()) continue;
      // GitHub documents neither these nor what it does with them.
      const bool is_dialect = values || item == "?";
      return Problem{
          cron.span,
          fmt::format("`{}` is not a valid {} in the schedule `{}`", abbreviated(item), field.noun,
                      abbreviated(cron.text())),
          fmt::format("write `*`, a number from {} to {}, a rising range or a list, with any step such as `/2`",
                      field.first, field.last),
          is_dialect ? Severity::warning : Severity::error};
    }
  }
  return has_close_minutes(minutes) ? std::optional(too_frequent(cron, words[0], words[1])) : std::nullopt;
}

std::optional<Problem> time_zone_problem(const yaml::Node& zone) {
  const Strings zones = time_zones();
  if (has(zones, zone.text())) return std::nullopt;
  const std::string guess = did_you_mean(zone.text(), zones);
  return Problem{zone.span, fmt::format("unknown time zone `{}`", abbreviated(zone.text())),
                 guess.empty() ? "write a name from the IANA database, such as `Europe/Oslo`" : guess,
                 Severity::warning};
}

}  // namespace willrun
