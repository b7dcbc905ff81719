#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace willrun {

/// A set of bytes. Searching with one is far faster than `find_first_of`, which calls `memchr` for each byte of a text.
class CharacterSet {
 public:
  consteval CharacterSet(const char* members) : CharacterSet(std::string_view(members)) {}
  constexpr CharacterSet(std::string_view members) {
    for (const unsigned char byte : members) bits_[byte / 64] |= std::uint64_t{1} << (byte % 64);
  }

  constexpr bool operator()(unsigned char byte) const { return ((bits_[byte / 64] >> (byte % 64)) & 1U) != 0; }

  /// Where the first member stands, at or after `from`; the size of the text when there is none.
  constexpr std::size_t find(std::string_view text, std::size_t from = 0) const {
    while (from < text.size() && !(*this)(text[from])) ++from;
    return std::min(from, text.size());
  }

  /// As `find`, for the first byte that is no member.
  constexpr std::size_t skip(std::string_view text, std::size_t from = 0) const {
    while (from < text.size() && (*this)(text[from])) ++from;
    return std::min(from, text.size());
  }

 private:
  std::array<std::uint64_t, 4> bits_{};
};

}  // namespace willrun
