#include "workflow/reader.h"

#include <fmt/format.h>

#include "base/path.h"
#include "base/wording.h"
#include "workflow/literal.h"
#include "workflow/schema.h"

namespace willrun {
namespace {

using Kind = yaml::Node::Kind;

constexpr std::size_t longest_id = 100;

std::string_view shape_name(Kind kind) {
  if (kind == Kind::mapping) return "a mapping";
  return kind == Kind::sequence ? "a list" : "a single value";
}

bool is_valid_id(std::string_view id) {
  return !id.empty() && id.size() <= longest_id && (is_letter(id.front()) || id.front() == '_') &&
         std::ranges::all_of(id, [](char c) { return is_word_character(c) || c == '-'; });
}

/// From `owner/name/path@ref`.
std::optional<Uses> remote_target(std::string_view text, Span span) {
  const std::vector<std::string_view> segments = split_words(before(text, '@'), "/\\");
  const std::string_view ref = after(text, '@');
  if (segments.size() < 2 || ref.empty()) return std::nullopt;
  return Uses{.span = span,
              .repository = to_lower(fmt::format("{}/{}", segments[0], segments[1])),
              .path = path::normalize(join(Strings(segments.begin() + 2, segments.end()), "/")),
              .ref = std::string(ref)};
}

}  // namespace

void Reader::error(Span span, std::string message, std::string help) {
  problems_.push_back({span, std::move(message), std::move(help)});
}

void Reader::unknown(const yaml::Node& name, std::string message, std::string_view known) {
  const std::vector<std::string_view> words = split_words(known);
  const Strings candidates(words.begin(), words.end());
  std::string help = did_you_mean(name.text(), candidates);
  if (help.empty()) help = fmt::format("the known names are {}", quoted_list(candidates, 8));
  problems_.push_back({name.span, std::move(message), std::move(help), Severity::warning});
}

bool Reader::check_keys(const yaml::Node& mapping, std::string_view known, std::string_view place) {
  bool all_known = true;
  for (const yaml::Pair& pair : mapping.pairs) {
    const std::string& key = pair.key.text();
    if (is_listed(key, known)) continue;
    all_known = false;
    // A merge key has its own error.
    if (key == "<<" || contains(key, "${{")) continue;
    unknown(pair.key, fmt::format("unknown key `{}` in {}", abbreviated(key), place), known);
  }
  return all_known;
}

void Reader::check_id(const Name& id, std::string_view owner) {
  if (id.text.starts_with("__")) {
    return error(id.span, fmt::format("GitHub keeps ids such as `{}` for itself", abbreviated(id.text)),
                 "start with at most one `_`");
  }
  if (is_valid_id(id.text)) return;
  error(id.span, fmt::format("`{}` is not a valid {} id", abbreviated(id.text), owner),
        fmt::format("start with a letter or `_`, go on with letters, digits, `-` and `_`, and stay under {} characters",
                    longest_id));
}

bool Reader::expect(const yaml::Pair* pair, Kind kind) {
  if (!pair || pair->value.is_null()) return false;
  if (pair->value.kind == kind) return true;
  error(pair->key.span, fmt::format("`{}` must be {}, not {}", abbreviated(pair->key.text()), shape_name(kind),
                                    shape_name(pair->value.kind)));
  return false;
}

std::vector<Name> Reader::names(const yaml::Pair* pair) {
  std::vector<Name> found;
  if (!pair || (!pair->value.is_scalar() && !expect(pair, Kind::sequence))) return found;
  for (const yaml::Node& item : pair->value.as_list()) {
    if (item.is_scalar()) {
      found.push_back(name_in(item));
    } else if (!item.is_null()) {
      error(item.span, fmt::format("an entry of `{}` must be a single value, not {}", abbreviated(pair->key.text()),
                                   shape_name(item.kind)));
    }
  }
  return found;
}

const expr::Vocabulary& Reader::allowed(const expr::Vocabulary& vocabulary) const {
  return mode_ == Mode::action ? schema::anything : vocabulary;
}

void Reader::report(const expr::SyntaxError& syntax_error, const yaml::Node& scalar_node) {
  error(scalar_node.scalar.locate(syntax_error.offset, syntax_error.length), syntax_error.message, syntax_error.help);
}

Field Reader::read(const yaml::Node& node, const yaml::Node* key, const expr::Vocabulary& vocabulary,
                   std::initializer_list<Nested> nested) {
  Field result{.node = &node, .key = key};
  if (node.is_scalar()) {
    result.content = expr::parse_template(node.text(), allowed(vocabulary));
    if (result.content.error) report(*result.content.error, node);
  }
  result.children.reserve(node.items.size() + node.pairs.size());
  for (const yaml::Node& item : node.items) result.children.push_back(read(item, nullptr, vocabulary, nested));
  for (const yaml::Pair& pair : node.pairs) {
    // `${{ insert }}` is a directive, which merges a mapping in.
    if (contains(pair.key.text(), "${{") && trim(pair.key.text(), "${} ") != "insert") {
      read(pair.key, nullptr, vocabulary, {});
    }
    const Nested* special = std::ranges::find(nested, pair.key.text(), &Nested::key);
    result.children.push_back(
        read(pair.value, &pair.key, special == nested.end() ? vocabulary : special->vocabulary, nested));
  }
  result.index_children();
  return result;
}

Field Reader::field(const yaml::Pair* pair, const expr::Vocabulary& vocabulary, std::initializer_list<Nested> nested) {
  return pair ? read(pair->value, &pair->key, vocabulary, nested) : Field{};
}

Field Reader::scalar(const yaml::Pair* pair, const expr::Vocabulary& vocabulary) {
  return expect(pair, Kind::scalar) ? field(pair, vocabulary) : Field{};
}

Field Reader::text(const yaml::Pair* pair, const expr::Vocabulary& vocabulary) {
  return pair && pair->value.is_scalar() ? field(pair, vocabulary) : Field{};
}

Field Reader::mapping(const yaml::Pair* pair, const expr::Vocabulary& vocabulary,
                      std::initializer_list<Nested> nested) {
  const bool usable = pair && (pair->value.is_mapping() || contains(pair->value.text(), "${{"));
  return usable ? field(pair, vocabulary, nested) : Field{};
}

Condition Reader::condition(const yaml::Pair* pair, const expr::Vocabulary& vocabulary) {
  if (!pair || !pair->value.is_scalar()) return {};
  const yaml::Node& node = pair->value;
  // YAML has more spellings of a boolean than expressions do.
  const bool boolean =
      node.style == yaml::Node::Style::plain && is_one_of(node.text(), {"True", "TRUE", "False", "FALSE"});
  expr::Parsed parsed = expr::parse_condition(boolean ? to_lower(node.text()) : node.text(), allowed(vocabulary));
  if (parsed.error) {
    report(*parsed.error, node);
    parsed.root = {.length = static_cast<std::uint32_t>(node.text().size()), .value = expr::Value::unknown()};
  }
  const bool checks_status = expr::calls_status_function(parsed.root);
  return {&node, pair->key.span, std::move(parsed.root), checks_status};
}

std::optional<Uses> Reader::uses(const yaml::Pair* pair) {
  if (!pair || pair->value.is_mapping() || pair->value.is_sequence()) return std::nullopt;
  const std::optional<expr::Value> literal = literal_of(pair->value);
  const std::string written = literal ? literal->text() : std::string();
  const std::string_view text = trim(written);
  const Span span = pair->value.span;
  if (!literal) {
    error(span, "`uses` cannot hold an expression", "write the target out, and choose between targets with `if`");
    return std::nullopt;
  }
  if (text.starts_with("docker://")) {
    if (text.ends_with(':') || text.ends_with('/')) {
      add({span, fmt::format("the image name in `{}` is cut short", abbreviated(text)),
           "write `docker://image` or `docker://image:tag`", Severity::warning});
    }
    return Uses{.kind = Uses::Kind::docker, .span = span, .repository = std::string(without_prefix(text, "docker://"))};
  }
  if (text.starts_with("./") || text.starts_with(".\\")) {
    return Uses{.kind = Uses::Kind::workspace, .span = span, .path = path::normalize(replace_all(text, "\\", "/"))};
  }
  if (text.starts_with("$/")) {
    if (contains(text, '@')) error(span, "a `$/` path cannot have an `@ref`", "it always means the same commit");
    return Uses{.kind = Uses::Kind::same_repository,
                .span = span,
                .path = path::normalize(trim(before(text.substr(1), '@'), "/"))};
  }
  std::optional<Uses> remote = remote_target(text, span);
  if (!remote) {
    error(span, fmt::format("`uses` cannot refer to `{}`", abbreviated(text)),
          "write `owner/repository@ref`, with any path before the `@`, or a local path that starts with `./`");
  }
  return remote;
}

}  // namespace willrun
