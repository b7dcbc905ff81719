#include "expr/evaluate.h"
#include "fuzz/targets.h"

namespace willrun::fuzz {
namespace {

using expr::Value;

constexpr expr::Vocabulary every_name{.contexts = "github env matrix", .status_functions = true, .hash_files = true};

/// The same run of a workflow, seen either in full or with some of its values hidden.
class SampleContext : public expr::Context {
 public:
  explicit SampleContext(bool hides) : hides_(hides) {
    const Value labels = *expr::from_json(R"([{"name": "ci"}, {"name": "Größe", "id": 7}])");
    const Value two_jobs = Value::one_of({Value::string("success"), Value::string("skipped")});
    const Value two_lists = Value::one_of({Value::string("[1]"), Value::string("{}"), Value()});
    contexts_ = Value::object({
        {"github", Value::object({{"ref", seen(Value::string("refs/heads/main"), Value::string("refs/\x01"))},
                                  {"labels", labels},
                                  {"event", seen(Value::object({{"labels", labels}}), Value::unknown(Verdict::yes))}})},
        {"env", Value::object({{"a", seen(Value::string("12"), Value::unknown())},
                               {"b", seen(Value::string(""), Value::unknown(Verdict::no))},
                               {"c", seen(Value::string("skipped"), two_jobs)},
                               {"d", seen(Value::string("[1]"), two_lists)}})},
        {"matrix", Value::array({Value::number(1.5), seen(Value::boolean(true), Value::unknown()), Value()})},
    });
  }

  Value lookup(const expr::Reference& reference) override { return contexts_.member(reference.path); }
  Value call(std::string_view function, std::span<const Value> /*arguments*/) override {
    if (function == "hashfiles") return seen(Value::string("c0ffee"), Value::string("\x01"));
    return seen(Value::boolean(function != "failure"), Value::boolean(Verdict::maybe));
  }

 private:
  Value seen(const Value& real, const Value& vague) const { return hides_ ? vague : real; }

  bool hides_;
  Value contexts_;
};

/// What we claim without knowing everything must be true of the real result.
template <typename Parsed>
void check_evaluation(const Parsed& parsed, std::string_view input) {
  static SampleContext full(false);
  static SampleContext partial(true);
  const expr::Result real = expr::evaluate(parsed, full);
  const expr::Result claimed = expr::evaluate(parsed, partial);
  // An input that spells the unknown mark has no one real result.
  if (!is_known(input) || contains(input, "0001")) return;
  // Nor has one that fails, or that may: GitHub evaluates some arguments only when it needs them.
  if (!real.value.is_known()) return;
  require(claimed.error.empty(), "an error is reported only when it is certain");
  require(claimed.value.truthy() != negate(real.value.truthy()), "the claimed truth is the real one");
  require(text_equals(claimed.value.text(), real.value.text()) != Verdict::no, "the claimed text fits the real one");
}

void check_places(const expr::Node& root, std::string_view input) {
  expr::walk(root, [&](const expr::Node& node) { require_inside(node, input); });
}

void check_parsed(const expr::Parsed& parsed, std::string_view input) {
  if (parsed.error) return require_inside(*parsed.error, input);
  check_places(parsed.root, input);
  check_evaluation(parsed.root, input);
}

void check_template(std::string_view input) {
  const expr::Template parsed = expr::parse_template(input, every_name);
  if (parsed.error) require_inside(*parsed.error, input);
  for (const expr::Template::Hole& hole : parsed.holes) {
    require_inside(hole, input);
    check_places(hole.expression, input);
  }
  check_evaluation(parsed, input);
}

void check_json(std::string_view input) {
  const auto value = expr::from_json(input);
  if (!value) return;
  const std::string written = expr::to_json(*value);
  require(expr::from_json(written).has_value(), "we read the JSON that we write");
}

}  // namespace

void expression(std::string_view input) {
  check_parsed(expr::parse(input, every_name), input);
  check_parsed(expr::parse_condition(input, every_name), input);
  check_template(input);
  check_json(input);
}

}  // namespace willrun::fuzz
