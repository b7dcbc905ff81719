#include "yaml/parse.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <sstream>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "base/wording.h"
#include "yaml/diagnose.h"
#include "yaml/scan.h"
#include "yaml/tags.h"

namespace willrun::yaml {
namespace {

/// Thrown through yaml-cpp, which has no other way to be stopped.
struct Refusal {
  Problem problem;
};

/// What a node costs with its aliases expanded.
struct Weight {
  std::size_t nodes = 1;
  std::size_t bytes = 0;
  std::size_t depth = 0;
};

struct Subtree {
  Node node;
  Weight weight;
};

struct OpenCollection {
  Subtree tree;
  YAML::anchor_t anchor = YAML::NullAnchor;
  std::size_t begin = 0;
  bool bracketed = false;
  bool awaits_value = false;
};

void check_keys(Node& mapping, Problems& problems) {
  std::erase_if(mapping.pairs, [&](const Pair& pair) {
    if (pair.key.is_scalar()) return false;
    problems.push_back({pair.key.span, "a key must be plain text",
                        "put a value that starts with `{` or `[` in quotes; an expression starts with `${{`"});
    return true;
  });
  std::unordered_set<std::string> seen;
  for (const Pair& pair : mapping.pairs) {
    const Node& key = pair.key;
    if (key.text() == "<<" && key.style == Node::Style::plain) {
      problems.push_back({key.span, "GitHub does not support the merge key `<<`",
                          "write the keys out, or use an alias for the whole value"});
    } else if (mapping.pairs.size() > 1 && !seen.insert(to_lower(key.text())).second) {
      problems.push_back({key.span, fmt::format("duplicate key `{}`", abbreviated(key.text())),
                          "keep one of them; GitHub compares keys ignoring case"});
    }
  }
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const Excerpt& source) : source_(source), text_(source.text()) {}

  Document build() {
    try {
      std::istringstream stream(source_.text());
      YAML::Parser parser(stream);
      // Never a loop: after a stray `,` yaml-cpp yields empty documents for ever.
      if (parser.HandleNextDocument(*this)) parser.HandleNextDocument(*this);
      for (const auto& anchor : unused_anchors_) document_.unused_anchors.push_back(anchor.second);
    } catch (const Refusal& refusal) {
      fail(refusal.problem);
    } catch (const YAML::Exception& error) {
      fail(explain_syntax_error(source_, error.msg, offset_of(error.mark), sound_until_));
    }
    return std::move(document_);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!has_root_) return;
    if (auto problem = explain_leftover(source_, offset_of(mark))) throw Refusal{*std::move(problem)};
  }
  void OnDocumentEnd() override {}

  void OnAnchor(const YAML::Mark& mark, const std::string& name) override {
    // yaml-cpp numbers anchors from 1, in the order written.
    const std::size_t begin = text_.find('&', offset_of(mark));
    if (!has_root_ && begin != text_.npos) unused_anchors_[++anchor_count_] = source_.locate(begin, name.size() + 1);
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t begin = anchor ? skip_properties(text_, offset_of(mark)) : offset_of(mark);
    const std::string_view word = null_word(begin);
    const bool is_key = character_at(text_, begin + word.size()) == ':';
    if (!word.empty() && expects_key()) return add_scalar(begin, std::string(word), anchor);
    // The mark of a value that is left out is that of the next token, which may be a key named `null`.
    if (!word.empty() && !is_key) {
      advance(begin + word.size());
      return add_leaf({.span = source_.locate(begin, word.size())}, anchor);
    }
    const std::size_t indicator = skip_blank(text_, cursor_);
    if (contains(":-", character_at(text_, indicator))) advance(indicator + 1);
    add_leaf({.span = source_.locate(cursor_, 0)}, anchor);
    if (anchor) advance(word_end(text_, offset_of(mark)));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::size_t start = offset_of(mark);
    const std::size_t begin = skip_properties(text_, start);
    const std::size_t bang = text_.substr(0, begin).find('!', start);
    const bool tagged = bang != std::string_view::npos && tag != "?" && (tag != "!" || bang == start);
    if (tagged) check_tag(tag, bang, value, value.empty() || !contains("'\"|>", character_at(text_, begin)));
    if (!tagged || !value.empty()) return add_scalar(begin, value, anchor);
    advance(word_end(text_, bang));
    const Span span = source_.locate(bang, cursor_ - bang);
    add_leaf({.kind = Node::Kind::scalar, .span = span, .scalar = Excerpt({}, span)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t begin = offset_of(mark);
    advance(word_end(text_, begin));
    const Span span = source_.locate(begin, cursor_ - begin);
    unused_anchors_.erase(anchor);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      document_.problems.push_back(
          {span, "this alias is inside the value that it names", "an alias cannot be recursive"});
      return add_leaf({.span = span, .alias = span}, YAML::NullAnchor);
    }
    charge(found->second.weight, span);
    Subtree copy = found->second;
    copy.node.alias = span;
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Node::Kind::sequence, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Node::Kind::mapping, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  std::size_t offset_of(const YAML::Mark& mark) const {
    return std::min(static_cast<std::size_t>(std::max(mark.pos, 0)), text_.size());
  }

  void advance(std::size_t offset) { sound_until_ = cursor_ = offset; }

  bool expects_key() const {
    return !open_.empty() && open_.back().tree.node.is_mapping() && !open_.back().awaits_value;
  }

  std::string_view null_word(std::size_t begin) const {
    const std::string_view word = without_suffix(text_.substr(begin, word_end(text_, begin) - begin), ":");
    return is_one_of(word, {"~", "null", "Null", "NULL"}) ? word : std::string_view();
  }

  void check_tag(std::string_view tag, std::size_t at, const std::string& value, bool plain) {
    if (!tag.starts_with(standard_tag_prefix)) return document_.problems.push_back(stray_tag(source_, at));
    const Span span = source_.locate(at, word_end(text_, at) - at);
    if (auto problem = check_standard_tag(without_prefix(tag, standard_tag_prefix), value, plain, span)) {
      document_.problems.push_back(*std::move(problem));
    }
  }

  void fail(const Problem& problem) {
    document_.root = {};
    // What follows a stray tag on its line rarely parses, and the tag is the cause.
    Problems& problems = document_.problems;
    if (problems.empty() || problems.back().span.line() != problem.span.line()) problems.push_back(problem);
  }

  void charge(const Weight& weight, Span span) {
    if (open_.size() + weight.depth > static_cast<std::size_t>(limits::yaml_depth)) {
      throw Refusal{{span, fmt::format("values are nested more than {} levels deep", limits::yaml_depth)}};
    }
    spent_.nodes += weight.nodes;
    spent_.bytes += weight.bytes;
    if (spent_.nodes > limits::yaml_nodes) {
      throw Refusal{
          {span, fmt::format("the file has more than {} values once its aliases are expanded", limits::yaml_nodes)}};
    }
    if (spent_.bytes > limits::file_bytes) {
      throw Refusal{{span, fmt::format("the file is larger than {} MiB once its aliases are expanded",
                                       limits::file_bytes / limits::mebibyte)}};
    }
  }

  void add_scalar(std::size_t begin, const std::string& value, YAML::anchor_t anchor) {
    const bool quoted = contains("'\"", character_at(text_, begin));
    // yaml-cpp lets an open quote swallow the rest of the file.
    if (quoted && closing_quote(text_, begin) == std::string_view::npos) throw Refusal{unclosed_quote(source_, begin)};
    PlacedScalar placed = place_scalar(source_, begin, value);
    advance(placed.end);
    if (quoted) sound_until_ = begin;
    add_leaf(std::move(placed.node), anchor);
  }

  void add_leaf(Node node, YAML::anchor_t anchor) {
    const Weight weight{.bytes = node.text().size()};
    charge(weight, node.span);
    add({std::move(node), weight}, anchor);
  }

  void add(Subtree tree, YAML::anchor_t anchor) {
    if (anchor) {
      charge(tree.weight, tree.node.span);
      anchors_[anchor] = tree;
    }
    if (open_.empty()) {
      if (!std::exchange(has_root_, true)) document_.root = std::move(tree.node);
      return;
    }
    OpenCollection& parent = open_.back();
    Weight& weight = parent.tree.weight;
    weight = {weight.nodes + tree.weight.nodes, weight.bytes + tree.weight.bytes,
              std::max(weight.depth, tree.weight.depth + 1)};
    Node& collection = parent.tree.node;
    if (collection.is_sequence()) {
      collection.items.push_back(std::move(tree.node));
    } else if (std::exchange(parent.awaits_value, !parent.awaits_value)) {
      collection.pairs.back().value = std::move(tree.node);
    } else {
      collection.pairs.push_back({.key = std::move(tree.node)});
    }
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    const std::size_t begin = skip_properties(text_, offset_of(mark));
    const Weight weight{.depth = 1};
    charge(weight, source_.locate(begin, 1));
    const bool flow = style == YAML::EmitterStyle::Flow;
    // The pair in `[a: b]` is a flow mapping without braces.
    const bool bracketed = flow && character_at(text_, begin) == (kind == Node::Kind::sequence ? '[' : '{');
    advance(bracketed ? begin + 1 : begin);
    open_.push_back(
        {{{.kind = kind, .style = flow ? Node::Style::flow : Node::Style::block}, weight}, anchor, begin, bracketed});
  }

  void close() {
    OpenCollection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.bracketed) {
      std::size_t at = skip_blank(text_, cursor_);
      while (character_at(text_, at) == ',') at = skip_blank(text_, at + 1);
      advance(std::min(at + 1, text_.size()));
    }
    Node& node = closed.tree.node;
    node.span = source_.locate(closed.begin, std::max(cursor_, closed.begin) - closed.begin);
    if (node.is_mapping()) check_keys(node, document_.problems);
    add(std::move(closed.tree), closed.anchor);
  }

  const Excerpt& source_;
  std::string_view text_;
  Document document_;
  bool has_root_ = false;
  std::vector<OpenCollection> open_;
  /// Only finished values, so an alias that is missing here is recursive.
  std::map<YAML::anchor_t, Subtree> anchors_;
  std::map<YAML::anchor_t, Span> unused_anchors_;
  YAML::anchor_t anchor_count_ = 0;
  Weight spent_;
  /// The end of what the events have covered so far.
  std::size_t cursor_ = 0;
  /// The same, but before a last scalar in quotes, which may have been closed by the wrong quote.
  std::size_t sound_until_ = 0;
};

}  // namespace

Document parse(const SourceFile& file) {
  if (file.problem().empty()) return parse(Excerpt::of(file));
  return {.problems = {{Span::of(file), fmt::format("the file cannot be read: {}", file.problem())}}};
}

Document parse(const Excerpt& text) {
  if (auto problem = refuse_early(text)) return {.problems = {*std::move(problem)}};
  return TreeBuilder(text).build();
}

}  // namespace willrun::yaml
