#pragma once

#include <initializer_list>

#include "workflow/workflow.h"

/// What the parts of the loader share. Other modules use load.h.
namespace willrun {

/// Turns YAML nodes into fields, and collects what is wrong with them. A pair may be null, for an absent key, and a
/// value that is left out passes for any shape.
class Reader {
 public:
  enum class Mode : std::uint8_t { workflow, action };

  /// Below this key, expressions have other names to use.
  struct Nested {
    std::string_view key;
    expr::Vocabulary vocabulary;
  };

  Reader(Problems& problems, Mode mode) : problems_(problems), mode_(mode) {}

  void add(Problem problem) { problems_.push_back(std::move(problem)); }
  void error(Span span, std::string message, std::string help = {});
  /// Warns that `name` is not among the space-separated `known`.
  void unknown(const yaml::Node& name, std::string message, std::string_view known);
  /// Returns whether all the keys are known. `place` completes "unknown key `x` in ...".
  bool check_keys(const yaml::Node& mapping, std::string_view known, std::string_view place);
  void check_id(const Name& id, std::string_view owner);

  /// Each returns whether the value has that shape, and reports any other.
  bool expect(const yaml::Pair* pair, yaml::Node::Kind kind);
  bool expect_mapping(const yaml::Pair* pair) { return expect(pair, yaml::Node::Kind::mapping); }
  /// One name or a list of them.
  std::vector<Name> names(const yaml::Pair* pair);

  /// Of any shape.
  Field field(const yaml::Pair* pair, const expr::Vocabulary& vocabulary, std::initializer_list<Nested> nested = {});
  Field scalar(const yaml::Pair* pair, const expr::Vocabulary& vocabulary);
  /// These two leave another shape to `check_shapes`, and give an absent field for it.
  Field text(const yaml::Pair* pair, const expr::Vocabulary& vocabulary);
  /// A mapping, or an expression that gives one.
  Field mapping(const yaml::Pair* pair, const expr::Vocabulary& vocabulary, std::initializer_list<Nested> nested = {});
  Condition condition(const yaml::Pair* pair, const expr::Vocabulary& vocabulary);
  std::optional<Uses> uses(const yaml::Pair* pair);

 private:
  Field read(const yaml::Node& node, const yaml::Node* key, const expr::Vocabulary& vocabulary,
             std::initializer_list<Nested> nested);
  const expr::Vocabulary& allowed(const expr::Vocabulary& vocabulary) const;
  void report(const expr::SyntaxError& syntax_error, const yaml::Node& scalar);

  Problems& problems_;
  Mode mode_;
};

inline Name name_in(const yaml::Node& scalar) { return {scalar.text(), scalar.span}; }

std::vector<Trigger> read_triggers(Reader& reader, const yaml::Pair& on);
/// Defaults are parsed with `vocabulary`, and are plain text without one.
std::vector<Input> read_inputs(Reader& reader, const yaml::Pair* inputs, std::string_view known,
                               const expr::Vocabulary* vocabulary);
Field read_outputs(Reader& reader, const yaml::Pair* outputs);
std::vector<Step> read_steps(Reader& reader, const yaml::Pair* steps);
std::vector<Job> read_jobs(Reader& reader, const yaml::Pair& jobs);
RunDefaults read_defaults(Reader& reader, const yaml::Pair* defaults, const expr::Vocabulary& vocabulary);

/// Compares a whole workflow with the table in shapes.h.
void check_shapes(Reader& reader, const yaml::Node& root);
bool has_only_known_keys(const yaml::Node& mapping, std::string_view shape);

inline bool has_expression(const Field& field) {
  return !field.content.holes.empty() || std::ranges::any_of(field.children, has_expression);
}

inline void add_if_present(std::vector<Field>& fields, Field field) {
  if (field) fields.push_back(std::move(field));
}

}  // namespace willrun
