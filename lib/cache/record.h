#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

/// Lists of texts as one text. A field may hold any bytes, and so another record.
namespace willrun::cache {

void add_field(std::string& record, std::string_view field);

template <typename Fields = std::initializer_list<std::string_view>>
std::string record_of(const Fields& fields) {
  std::string record;
  for (const auto& field : fields) add_field(record, field);
  return record;
}

/// They point into `record`. None when it is malformed.
std::vector<std::string_view> fields_of(std::string_view record);

/// Sixteen characters that stand for a text. They hold for one build of the program.
std::string digest(std::string_view text);

}  // namespace willrun::cache
