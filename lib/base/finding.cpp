#include "base/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace willrun {
namespace {

constexpr std::array<std::string_view, 3> severity_names{"note", "warning", "error"};

}  // namespace

std::string_view name_of(Severity severity) { return severity_names.at(static_cast<std::size_t>(severity)); }

std::optional<Severity> severity_named(std::string_view name) {
  const auto* found = std::ranges::find(severity_names, name);
  if (found == severity_names.end()) return std::nullopt;
  return static_cast<Severity>(found - severity_names.begin());
}

bool Finding::is_confident() const {
  return demotions.empty() ||
         std::ranges::count(demotions, Demotion::Kind::doubt, &Demotion::kind) < std::ssize(demotions);
}

std::string fingerprint(const Finding& finding) {
  Strings subjects = finding.subjects;
  std::ranges::sort(subjects);
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}", finding.rule, finding.span.path(), finding.identity, join(subjects, "\n"));
  // FNV-1a, because users store fingerprints and std::hash may differ between builds.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : key) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace willrun
