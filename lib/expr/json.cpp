#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "expr/convert.h"
#include "expr/value.h"

namespace willrun::expr {
namespace {

constexpr std::string_view escape_letters = "btnfr\"\\'/";
constexpr std::string_view escaped_characters = "\b\t\n\f\r\"\\'/";

void append_utf8(std::string& text, unsigned code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned tail = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
  text += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
  for (unsigned i = tail; i-- > 0;) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

/// The lenient JSON of Json.NET, which GitHub's runner uses and workflows rely on. Strict parsers refuse it.
class JsonReader {
 public:
  explicit JsonReader(std::string_view text) : rest_(text) {}

  std::optional<Value> read_value(int depth) {
    if (take('[')) return depth < limits::json_depth ? read_array(depth + 1) : std::nullopt;
    if (take('{')) return depth < limits::json_depth ? read_object(depth + 1) : std::nullopt;
    if (!at_quote()) return read_scalar();
    auto text = read_string();
    return text ? std::optional(Value::string(std::move(*text))) : std::nullopt;
  }

 private:
  void skip_past(std::string_view end, std::size_t from) {
    const auto at = rest_.find(end, from);
    rest_.remove_prefix(at == rest_.npos ? rest_.size() : at + end.size());
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      if (is_space(rest_[0])) {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with("//") || rest_.starts_with("/*")) {
        skip_past(rest_[1] == '/' ? "\n" : "*/", 2);
      } else {
        break;
      }
    }
  }

  bool take(char c) {
    skip_blanks();
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_until(std::string_view ends) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(word.size());
    return word;
  }

  bool at_quote() const { return rest_.starts_with('"') || rest_.starts_with('\''); }

  std::optional<Value> read_scalar() {
    const std::string_view word = take_until(" \t\r\n,]}/");
    if (word == "null" || word == "undefined") return Value();
    if (word == "true" || word == "false") return Value::boolean(word == "true");
    const double number = parse_number(word);
    if (word.empty() || word[0] == '+' || (std::isnan(number) && word != "NaN")) return std::nullopt;
    return Value::number(number);
  }

  /// The code of a `\uXXXX` that comes next.
  std::optional<unsigned> next_code_unit() const {
    if (rest_.size() < 6 || !rest_.starts_with("\\u")) return std::nullopt;
    unsigned code = 0;
    const char* end = rest_.data() + 6;
    return std::from_chars(rest_.data() + 2, end, code, 16).ptr == end ? std::optional(code) : std::nullopt;
  }

  bool read_escape(std::string& text) {
    if (auto code = next_code_unit()) {
      rest_.remove_prefix(6);
      if (const unsigned low = next_code_unit().value_or(0); *code >> 10 == 0x36 && low >> 10 == 0x37) {
        rest_.remove_prefix(6);
        code = 0x10000 + ((*code & 0x3FF) << 10) + (low & 0x3FF);
      }
      const bool lone_surrogate = *code >> 11 == 0x1B;
      append_utf8(text, lone_surrogate ? 0xFFFD : *code);
      return true;
    }
    const auto at = rest_.size() < 2 ? rest_.npos : escape_letters.find(rest_[1]);
    if (at == rest_.npos) return false;
    text += escaped_characters[at];
    rest_.remove_prefix(2);
    return true;
  }

  std::optional<std::string> read_string() {
    const std::string_view ends = rest_[0] == '"' ? "\"\\" : "'\\";
    rest_.remove_prefix(1);
    std::string text(take_until(ends));
    while (!rest_.starts_with(ends[0])) {
      if (!read_escape(text)) return std::nullopt;
      text += take_until(ends);
    }
    rest_.remove_prefix(1);
    return text;
  }

  std::optional<std::string> read_key() {
    if (at_quote()) return read_string();
    const std::string_view key = take_until(" \t\r\n:");
    const auto is_allowed = [](char c) { return is_word_character(c) || c == '$' || !is_ascii(c); };
    if (key.empty() || !std::ranges::all_of(key, is_allowed)) return std::nullopt;
    return std::string(key);
  }

  std::optional<Value> read_array(int depth) {
    Value::Array items;
    while (!take(']')) {
      auto item = rest_.starts_with(',') ? Value() : read_value(depth);
      if (!item || (!take(',') && !rest_.starts_with(']'))) return std::nullopt;
      items.push_back(std::move(*item));
    }
    return Value::array(std::move(items));
  }

  std::optional<Value> read_object(int depth) {
    Value::Object members;
    TextMap<std::size_t> positions;
    while (!take('}')) {
      auto key = read_key();
      auto value = key && take(':') ? read_value(depth) : std::nullopt;
      if (!value || (!take(',') && !rest_.starts_with('}'))) return std::nullopt;
      const auto [position, is_new] = positions.emplace(fold_case(*key), members.size());
      if (is_new) members.emplace_back(std::move(*key), Value());
      members[position->second].second = std::move(*value);
    }
    return Value::object(std::move(members));
  }

  std::string_view rest_;
};

void write_json_string(std::string& json, std::string_view text) {
  json += '"';
  for (const char c : text) {
    const bool is_control = static_cast<unsigned char>(c) < ' ' && c != unknown_mark;
    if (!is_control && c != '"' && c != '\\') {
      json += c;
    } else if (const auto at = escaped_characters.find(c); at != text.npos) {
      json += {'\\', escape_letters[at]};
    } else {
      json += fmt::format("\\u{:04x}", static_cast<int>(c));
    }
  }
  json += '"';
}

void write_json(std::string& json, const Value& value, std::size_t indent) {
  const std::size_t opened_at = json.size() + 1;
  const auto start_entry = [&] { json.append(json.size() > opened_at ? ",\n" : "\n").append(indent + 2, ' '); };
  const auto close = [&](char bracket) {
    if (json.size() > opened_at) json.append("\n").append(indent, ' ');
    json += bracket;
  };
  switch (value.kind()) {
    case Value::Kind::array:
      json += '[';
      for (const Value& item : value.items()) {
        start_entry();
        write_json(json, item, indent + 2);
      }
      return close(']');
    case Value::Kind::object:
      json += '{';
      for (const auto& [key, member] : value.members()) {
        start_entry();
        write_json_string(json, key);
        json += ": ";
        write_json(json, member, indent + 2);
      }
      return close('}');
    case Value::Kind::string:
      return write_json_string(json, value.characters());
    case Value::Kind::unknown:
      json += unknown_mark;
      return;
    default:
      json += value.kind() == Value::Kind::null ? "null" : value.text();
  }
}

}  // namespace

std::optional<Value> from_json(std::string_view text) { return JsonReader(text).read_value(0); }

std::string to_json(const Value& value) {
  std::string json;
  write_json(json, value, 0);
  return json;
}

}  // namespace willrun::expr
