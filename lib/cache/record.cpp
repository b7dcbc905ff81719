#include "cache/record.h"

#include <fmt/format.h>

#include <charconv>

namespace willrun::cache {

void add_field(std::string& record, std::string_view field) {
  record.append(std::to_string(field.size())).append(1, ':').append(field);
}

std::vector<std::string_view> fields_of(std::string_view record) {
  std::vector<std::string_view> fields;
  while (!record.empty()) {
    std::size_t size = 0;
    const auto [end, error] = std::from_chars(record.data(), record.data() + record.size(), size);
    record.remove_prefix(static_cast<std::size_t>(end - record.data()));
    if (error != std::errc() || !record.starts_with(':') || size >= record.size()) return {};
    fields.push_back(record.substr(1, size));
    record.remove_prefix(size + 1);
  }
  return fields;
}

std::string digest(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>()(text)); }

}  // namespace willrun::cache
