#include "expr/convert.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <limits>

#include "base/text.h"
#include "os/utf8_locale.h"

namespace willrun::expr {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double parse_in_base(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return error == std::errc{} && end == digits.data() + digits.size() ? static_cast<double>(number) : not_a_number;
}

double parse_unsigned_decimal(std::string_view text) {
  if (text == "Infinity") return HUGE_VAL;
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return not_a_number;
  // strtod would also take hexadecimal digits. Apple's library has no `from_chars` for this type.
  if (CharacterSet("0123456789.eE+-").skip(text) < text.size()) return not_a_number;
  const std::string digits(text);
  char* end = nullptr;
  const double number = std::strtod(digits.c_str(), &end);
  return *end == '\0' ? number : not_a_number;
}

std::string fold_beyond_ascii(std::string_view text) {
  const Utf8Locale utf8;
  std::string folded;
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t character = 0;
    std::size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
    if (length == 0 || length > text.size()) length = 1;
    const std::wint_t upper = length > 1 ? std::towupper(character) : 0;
    // GitHub folds no other letter into ASCII, so the dotless i stays as it is.
    if (upper < 0x80) {
      folded += text.substr(0, length);
    } else {
      std::array<char, MB_LEN_MAX> bytes{};
      folded.append(bytes.data(), std::wcrtomb(bytes.data(), static_cast<wchar_t>(upper), &state));
    }
    text.remove_prefix(length);
  }
  return folded;
}

}  // namespace

double parse_number(std::string_view text) {
  text = trim(text);
  if (text.empty()) return 0;
  if (text.starts_with("0x")) return parse_in_base(text.substr(2), 16);
  if (text.starts_with("0o")) return parse_in_base(text.substr(2), 8);
  if (text[0] == '-') return -parse_unsigned_decimal(text.substr(1));
  return parse_unsigned_decimal(without_prefix(text, "+"));
}

std::string number_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  return number == 0 ? "0" : fmt::format("{:.15G}", number);
}

std::string fold_case(std::string_view text) {
  std::string folded(text);
  // One pass with no early exit, which compilers vectorize.
  unsigned char all_bits = 0;
  for (char& c : folded) {
    all_bits |= static_cast<unsigned char>(c);
    c = fold_ascii(c);
  }
  if (all_bits < 0x80) return folded;
  return fold_beyond_ascii(folded);
}

}  // namespace willrun::expr
