#pragma once

#include "pins/pins.h"

/// How the names and versions of pins are spelled, and which spellings mean the same.
namespace willrun::pins {

/// As PEP 503 has it: lower case, with one `-` for each run of `-`, `_` and `.`.
std::string normalized_name(std::string_view name);
/// `node` for `nodejs`; most names are their own.
std::string usual_name(std::string_view name);
/// Equal for names that differ only in case, `-`, `_` and `.`.
std::string name_key(std::string_view name);
/// Whether a word of an address or a variable, such as `download`, could belong to any product.
bool is_generic_word(std::string_view word);

/// Without a `v` before its first digit.
std::string_view bare_version(std::string_view version);
bool is_commit(std::string_view text);

struct Listing {
  std::string_view name;
  /// Empty for what floats, as `ubuntu-latest` and an action on a branch do.
  std::string_view version;
};

/// A runner's label is split in two, and an action that has no version is listed by its commit or tag.
Listing listed_as(const Pin& pin);

}  // namespace willrun::pins
