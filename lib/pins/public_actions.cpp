#include "pins/public_actions.h"

#include "pins/public_action_table.h"

namespace willrun::pins {
namespace {

const tables::PublicActionRow* public_action_row(std::string_view name) {
  const std::string wanted = to_lower(name);
  const auto* row = std::ranges::find(tables::public_actions, wanted, &tables::PublicActionRow::name);
  return row == std::end(tables::public_actions) ? nullptr : row;
}

long long major_in(std::string_view release) { return parse_integer(before(before(release, ':'), '.')).value_or(0); }

Strings names_in_major(std::string_view list, long long major_version) {
  const auto takes_in = [&](std::string_view range) {
    const std::string_view last = contains(range, '-') ? after(range, '-') : range;
    return major_in(before(range, '-')) <= major_version && major_version <= major_in(last);
  };
  Strings names;
  for (const std::string_view word : split_words(without_suffix(list, "*"))) {
    if (!contains(word, ':') || std::ranges::any_of(split(after(word, ':'), ','), takes_in)) {
      names.emplace_back(before(word, ':'));
    }
  }
  return names;
}

PublicAction read_major(const tables::PublicActionRow& row, std::string_view release) {
  const long long number = major_in(release);
  return {.major_version = number,
          .snapshot = row.snapshot,
          .newest = before(release, ':'),
          .runtime = without_suffix(after(release, ':'), "+"),
          .maintained = release.ends_with('+'),
          .inputs = names_in_major(row.inputs, number),
          .outputs = names_in_major(row.outputs, number),
          .required = names_in_major(row.required, number),
          .deprecated = names_in_major(row.deprecated, number),
          .any_input = row.inputs.ends_with('*'),
          .any_output = row.outputs.ends_with('*')};
}

}  // namespace

bool PublicAction::is_newest(const Version& version) const {
  const auto last = Version::parse(newest);
  return last && last->starts_like(version, version.release.size());
}

std::optional<Version> version_of_ref(std::string_view ref) {
  const std::string_view tag = without_prefix(without_prefix(ref, "releases/"), "release/");
  const std::string_view numbers = without_suffix(without_prefix(tag, "v"), ".x");
  // A short commit may be all digits.
  constexpr std::size_t longest_major = 4;
  const bool is_numbers = trim(numbers, "0123456789.").empty() && before(numbers, '.').size() <= longest_major;
  return is_numbers ? Version::parse(numbers) : std::nullopt;
}

std::optional<PublicAction> public_action(std::string_view name, const Version& version) {
  const tables::PublicActionRow* row = public_action_row(name);
  if (!row) return std::nullopt;
  for (const std::string_view release : split_words(row->releases)) {
    if (major_in(release) != version.part(0)) continue;
    const auto newest = Version::parse(before(release, ':'));
    if (newest && version <= *newest) return read_major(*row, release);
  }
  return std::nullopt;
}

std::vector<PublicAction> public_action_majors(std::string_view name) {
  const tables::PublicActionRow* row = public_action_row(name);
  if (!row) return {};
  const auto releases = split_words(row->releases);
  std::vector<PublicAction> majors;
  majors.reserve(releases.size());
  for (const std::string_view release : releases) majors.push_back(read_major(*row, release));
  return majors;
}

}  // namespace willrun::pins
