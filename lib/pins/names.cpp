#include "pins/names.h"

#include <array>

namespace willrun::pins {

std::string normalized_name(std::string_view name) {
  std::string normalized;
  for (const std::string_view word : split_words(name, "-_.")) {
    normalized.append(normalized.empty() ? "" : "-").append(to_lower(word));
  }
  return normalized;
}

std::string usual_name(std::string_view name) {
  using Alias = std::pair<std::string_view, std::string_view>;
  constexpr auto aliases = std::to_array<Alias>({{"nodejs", "node"},
                                                 {"golang", "go"},
                                                 {"jdk", "java"},
                                                 {"jvm", "java"},
                                                 {"py", "python"},
                                                 {"pytorch", "torch"},
                                                 {"rustc", "rust"},
                                                 {"msrv", "rust"},
                                                 {"ndk", "android-ndk"},
                                                 {"pypy3", "pypy"}});
  const auto* alias = std::ranges::find(aliases, name, &Alias::first);
  return std::string(alias == aliases.end() ? name : alias->second);
}

std::string name_key(std::string_view name) {
  std::string key = usual_name(to_lower(name));
  std::erase_if(key, [](char c) { return contains("-_.", c); });
  return key;
}

bool is_generic_word(std::string_view word) {
  return is_listed(
      word,
      "download downloads dl install installer setup toolchain toolchains sdk sdks release releases archive archives "
      "source sources src bin binaries dist file files all refs tags raw pub packages latest stable www");
}

std::string_view bare_version(std::string_view version) {
  return version.size() > 1 && contains("vV", version[0]) && is_digit(version[1]) ? version.substr(1) : version;
}

bool is_commit(std::string_view text) {
  constexpr CharacterSet hexadecimal = "0123456789abcdef";
  return hexadecimal.skip(text) == text.size() &&
         (text.size() == 40 || (text.size() >= 7 && contains_any(text, "abcdef")));
}

Listing listed_as(const Pin& pin) {
  if (pin.kind == Kind::runner) {
    const std::string_view system = before(pin.name, '-');
    const std::string_view version = after(pin.name, '-');
    const bool is_numbered = is_listed(system, "ubuntu windows macos") && !version.empty() && is_digit(version.front());
    return {system, is_numbered ? version : ""};
  }
  if (pin.kind == Kind::action && pin.version.empty() && contains_any(pin.ref, "0123456789"))
    return {pin.name, pin.ref};
  return {pin.name, pin.version};
}

}  // namespace willrun::pins
