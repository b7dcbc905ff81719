#include "rules/siblings/shards.h"

#include <fmt/format.h>

#include <map>

#include "base/limits.h"
#include "base/lists.h"
#include "base/wording.h"
#include "workflow/matrix.h"

namespace willrun::rules {
namespace {

/// In lower case, without `-` and `_`.
constexpr std::string_view shard_keys = "shard shardindex shardid shardnumber";
constexpr std::string_view total_keys = "numshards totalshards shardtotal shardcount";

/// Each subset of them is tried.
constexpr std::size_t most_varying_keys = 6;

struct ShardRow {
  int shard = -1;
  int total = -1;
  std::string config;
  std::map<std::string, std::string> others;

  bool operator==(const ShardRow&) const = default;
};

int shard_number(std::string_view text) {
  const long long number = parse_integer(text).value_or(-1);
  return number >= 0 && number <= static_cast<long long>(limits::matrix_jobs) ? static_cast<int>(number) : -1;
}

/// Nothing for a row that has no shard.
std::optional<ShardRow> read_shard_row(const expr::Value& values) {
  ShardRow row;
  bool sharded = false;
  for (const auto& [name, value] : values.members()) {
    std::string key = to_lower(name);
    std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
    const std::string text = value.members().empty() && value.items().empty() ? value.text() : expr::to_json(value);
    if (is_listed(key, shard_keys)) {
      sharded = true;
      row.shard = shard_number(before(text, '/'));
      if (contains(text, '/')) row.total = shard_number(after(text, '/'));
    } else if (is_listed(key, total_keys)) {
      row.total = shard_number(text);
    } else if (key == "config") {
      row.config = text;
    } else {
      row.others[name] = text;
    }
  }
  return sharded ? std::optional(std::move(row)) : std::nullopt;
}

Strings varying_keys(const std::vector<ShardRow>& rows) {
  Strings keys;
  for (const ShardRow& row : rows) {
    for (const auto& setting : row.others) {
      if (!has(keys, setting.first) &&
          std::ranges::any_of(rows, [&](const ShardRow& other) { return !has(other.others, setting); })) {
        keys.push_back(setting.first);
      }
    }
  }
  return keys;
}

void find_shard_faults(ShardSet& set, int first) {
  std::ranges::sort(set.present);
  for (int shard = first; shard < first + set.total; ++shard) {
    const auto count = std::ranges::equal_range(set.present, shard).size();
    if (count != 1) (count == 0 ? set.missing : set.repeated).push_back(shard);
  }
  for (const int shard : set.present) {
    if (shard >= first + set.total) add_unique(set.stray, shard);
  }
}

/// The faulty sets when the rows, which share a total and a config, are told apart by `keys`.
std::vector<ShardSet> faults_by(const std::vector<ShardRow>& rows, const Strings& keys, int first) {
  std::map<Strings, ShardSet> sets;
  for (const ShardRow& row : rows) {
    Strings label;
    if (!row.config.empty()) label.push_back("config: " + row.config);
    for (const auto& [key, value] : row.others) {
      if (has(keys, key)) label.push_back(fmt::format("{}: {}", key, value));
    }
    ShardSet& set = sets.try_emplace(label, ShardSet{row.config, quoted_list(label), row.total}).first->second;
    set.has_twin_rows = set.has_twin_rows || (has(set.present, row.shard) && std::ranges::count(rows, row) > 1);
    set.present.push_back(row.shard);
  }
  std::vector<ShardSet> faulty;
  for (auto& [label, set] : sets) {
    find_shard_faults(set, first);
    if (!set.missing.empty() || !set.repeated.empty() || !set.stray.empty()) faulty.push_back(std::move(set));
  }
  return faulty;
}

std::size_t fault_count(const std::vector<ShardSet>& sets) {
  std::size_t count = 0;
  for (const ShardSet& set : sets) count += set.missing.size() + set.repeated.size() + set.stray.size();
  return count;
}

/// Another key may start a new set, as a system does, or vary within one, as a runner may. The kindest reading wins.
std::vector<ShardSet> fewest_faults(const std::vector<ShardRow>& rows, int first) {
  const Strings keys = varying_keys(rows);
  if (keys.size() > most_varying_keys) return {};
  std::vector<ShardSet> best = faults_by(rows, keys, first);
  for (std::size_t choice = (std::size_t{1} << keys.size()) - 1; choice-- > 0 && !best.empty();) {
    Strings chosen;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (((choice >> index) & 1U) != 0) chosen.push_back(keys[index]);
    }
    std::vector<ShardSet> faults = faults_by(rows, chosen, first);
    if (fault_count(faults) < fault_count(best)) best = std::move(faults);
  }
  return best;
}

}  // namespace

std::vector<ShardSet> faulty_shard_sets(const expr::Value& matrix) {
  std::map<std::pair<std::string, int>, std::vector<ShardRow>> groups;
  int first = 1;
  for (const MatrixRow& row : expand_matrix(matrix).rows) {
    if (!row.certain || row.values.kind() != expr::Value::Kind::object) return {};
    const std::optional<ShardRow> read = read_shard_row(row.values);
    if (!read) continue;
    if (read->shard < 0 || read->total < 1 || !is_known(read->config)) return {};
    first = std::min(first, read->shard);
    groups[{read->config, read->total}].push_back(*read);
  }
  std::vector<ShardSet> faulty;
  for (const auto& [key, rows] : groups) append(faulty, fewest_faults(rows, first));
  return faulty;
}

}  // namespace willrun::rules
