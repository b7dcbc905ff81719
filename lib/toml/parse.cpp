#include "toml/parse.h"

#include <fmt/format.h>

// Malformed text such as `[[[` fails an assertion in toml++ 3.3 just before it gets its proper error. The assertions
// must neither abort nor, as they do under NDEBUG, become assumptions for the optimizer.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "base/limits.h"
#include "base/text.h"

namespace willrun::toml {
namespace {

using yaml::Node;

/// Turns toml++'s lines and columns, which count code points, into offsets.
class Offsets {
 public:
  explicit Offsets(std::string_view text) : size_(text.size()) {
    std::uint32_t characters = 0;
    for (const unsigned char byte : text) {
      if ((byte & 0xC0U) == 0x80U) {
        continuations_.push_back(characters);
      } else {
        ++characters;
      }
      if (byte == '\n') line_starts_.push_back(characters);
    }
  }

  std::size_t of(::toml::source_position position) const {
    if (!position || position.line > line_starts_.size()) return size_;
    const std::size_t characters = line_starts_[position.line - 1] + position.column - 1;
    const auto extra_bytes = std::ranges::upper_bound(continuations_, characters) - continuations_.begin();
    return std::min(characters + static_cast<std::size_t>(extra_bytes), size_);
  }

 private:
  std::size_t size_;
  /// Both hold the number of characters that start before each such place.
  std::vector<std::uint32_t> line_starts_{0};
  std::vector<std::uint32_t> continuations_;
};

class TreeBuilder {
 public:
  explicit TreeBuilder(const SourceFile& file) : source_(Excerpt::of(file)), offsets_(source_.text()) {}

  yaml::Document build() && {
    try {
      document_.root = convert(::toml::parse(source_.text()), 0);
    } catch (const ::toml::parse_error& error) {
      document_.problems.push_back({source_.locate(offsets_.of(error.source().begin), 0),
                                    fmt::format("the file is not valid TOML: {}", error.description())});
    }
    if (!document_.problems.empty()) document_.root = {};
    return std::move(document_);
  }

 private:
  Span locate(const ::toml::source_region& region) const {
    const std::size_t start = offsets_.of(region.begin);
    return source_.locate(start, std::max(offsets_.of(region.end), start) - start);
  }

  /// `decoded` is the value of a string or a key, and null for anything else.
  Node scalar(const ::toml::source_region& region, const std::string_view* decoded) const {
    Node node{.kind = Node::Kind::scalar, .span = locate(region)};
    const std::size_t start = offsets_.of(region.begin);
    const std::size_t end = std::max(offsets_.of(region.end), start);
    const std::string_view written = std::string_view(source_.text()).substr(start, end - start);
    if (written.starts_with('"')) node.style = Node::Style::double_quoted;
    if (written.starts_with('\'')) node.style = Node::Style::single_quoted;
    const std::size_t quotes = written.starts_with(R"(""")") || written.starts_with("'''") ? 3
                               : node.style == Node::Style::plain                          ? 0
                                                                                           : 1;
    const std::string_view value = decoded ? *decoded : written;
    // An escape shortens the value, whose parts can then be located only as a whole.
    const std::string_view inside = written.substr(0, written.size() - quotes).substr(quotes);
    const bool is_verbatim = value == (quotes == 3 ? without_prefix(inside, "\n") : inside);
    node.scalar = is_verbatim ? source_.slice(end - quotes - value.size(), value.size())
                              : Excerpt::computed(std::string(value), node.span);
    return node;
  }

  Node convert(const ::toml::node& value, int depth) {
    if (const auto* string = value.as_string()) {
      const std::string_view text = **string;
      return scalar(value.source(), &text);
    }
    if (value.is_value()) return scalar(value.source(), nullptr);
    Node node{.style = Node::Style::flow, .span = locate(value.source())};
    if (!document_.problems.empty()) return node;
    if (depth > limits::yaml_depth) {
      document_.problems.push_back(
          {node.span, fmt::format("the file is not read, since it is nested more than {} deep", limits::yaml_depth)});
    } else if (const auto* array = value.as_array()) {
      node.kind = Node::Kind::sequence;
      node.items.reserve(array->size());
      for (const ::toml::node& item : *array) node.items.push_back(convert(item, depth + 1));
      if (!node.items.empty() && node.items.front().style == Node::Style::block) {
        node.style = Node::Style::block;
        node.span.length = node.items.back().span.end() - node.span.offset;
      }
    } else {
      fill_mapping(node, *value.as_table(), depth);
    }
    return node;
  }

  void fill_mapping(Node& node, const ::toml::table& table, int depth) {
    node.kind = Node::Kind::mapping;
    node.pairs.reserve(table.size());
    std::uint32_t end = node.span.offset;
    for (const auto& [key, value] : table) {
      const std::string_view name = key.str();
      node.pairs.push_back({scalar(key.source(), &name), convert(value, depth + 1)});
      end = std::max(end, node.pairs.back().value.span.end());
    }
    std::ranges::sort(node.pairs, {}, [](const yaml::Pair& pair) { return pair.key.span.offset; });
    if (table.is_inline()) return;
    node.style = Node::Style::block;
    if (!table.empty()) node.span.length = end - node.span.offset;
  }

  Excerpt source_;
  Offsets offsets_;
  yaml::Document document_;
};

/// Why toml++ must not be given the text; empty when it may. It recurses once for each dot in a key, without a bound,
/// and searches a list of all tables for each dot and each header.
std::string excess_in(std::string_view text) {
  const auto count = [&](char mark) { return static_cast<std::size_t>(std::ranges::count(text, mark)); };
  if (count('.') > limits::toml_dots) return fmt::format("{} dots", limits::toml_dots);
  if (count('[') > limits::toml_dots) return fmt::format("{} opening brackets", limits::toml_dots);
  if (count(',') + count('=') > limits::yaml_nodes) return fmt::format("{} values", limits::yaml_nodes);
  return {};
}

}  // namespace

yaml::Document parse(const SourceFile& file) {
  if (!file.problem().empty()) return {.problems = {{Span::of(file), "cannot read this file: " + file.problem()}}};
  if (const std::string excess = excess_in(file.text()); !excess.empty())
    return {.problems = {{Span::of(file), "the file is not read, since it has more than " + excess}}};
  return TreeBuilder(file).build();
}

}  // namespace willrun::toml
