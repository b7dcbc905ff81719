#include "analysis/checks/script_failure.h"

#include "base/regex.h"
#include "simulate/steps/jq_query.h"

namespace willrun {
namespace {

/// Our jq knows lists of labels, so a query over `toJSON(needs)` is put as one over the list of its entries.
std::optional<shell::Outcome> jq_over_entries(const shell::Invocation& call) {
  using expr::Value;
  const auto is_query = [](const std::string& word) { return trim(word).starts_with("to_entries"); };
  Strings words = call.words;
  const auto query = std::ranges::find_if(words, is_query);
  const auto input = call.input ? expr::from_json(*call.input) : std::nullopt;
  if (query == words.end() || !input || input->kind() != Value::Kind::object) return jq_outcome(call);
  *query = "." + std::string(without_prefix(trim(*query), "to_entries"));
  // Of a message that names the entry, all that matters is that there is one.
  static const Regex message(R"(\|\s*"[^"]*\\\(\.key\)[^"]*"$)");
  *query = message.replace(*query, "| .key", false);
  Value::Array entries;
  for (const auto& [key, value] : input->members()) {
    entries.push_back(Value::object({{"key", Value::string(key)}, {"value", value}}));
  }
  return jq_outcome({.words = words, .input = compact_json(Value::array(std::move(entries)))});
}

class BareHost : public shell::Host {
 public:
  explicit BareHost(const VariableLookup& variable) : variable_(variable) {}

  bool lost() const { return lost_; }

  std::optional<std::string> environment(std::string_view name) override { return variable_(name); }
  std::string system() override { return std::string(unknown_text); }
  FileKind probe(const std::string& /*path*/) override { return FileKind::unknown; }
  Strings expand(const std::string& /*pattern*/) override { return {}; }
  std::optional<std::string> read(const shell::FileAccess& /*file*/) override { return std::nullopt; }
  const shell::Script* enter(const shell::FileAccess& /*file*/, bool /*by_shell*/) override { return nullptr; }
  void leave() override {}
  shell::Outcome run(const shell::Invocation& call, shell::Interpreter& /*interpreter*/) override {
    return jq_over_entries(call).value_or(shell::Outcome());
  }
  void reach(Span /*site*/, bool /*certain*/, bool /*trivial*/) override {}
  void write(const std::string& /*path*/, const std::string& /*text*/, bool /*append*/, bool /*certain*/) override {}
  void lose_track(const Evidence& /*unknown*/) override { lost_ = true; }

 private:
  const VariableLookup& variable_;
  bool lost_ = false;
};

/// Adds each command whose failure stops `bash -e`, in order.
void add_stopping_points(std::span<const shell::Command> commands, std::vector<shell::Range>& stops) {
  for (const shell::Command& command : commands) {
    const auto& node = command.node;
    const auto* pipeline = std::get_if<shell::Pipeline>(&node);
    if (const auto* choice = std::get_if<shell::If>(&node)) {
      for (const auto& branch : choice->branches) add_stopping_points(branch.body, stops);
      add_stopping_points(choice->otherwise, stops);
    } else if (const auto* cases = std::get_if<shell::Case>(&node)) {
      for (const auto& arm : cases->arms) add_stopping_points(arm.body, stops);
    } else if (const auto* each = std::get_if<shell::For>(&node)) {
      add_stopping_points(each->body, stops);
    } else if (const auto* loop = std::get_if<shell::While>(&node)) {
      add_stopping_points(loop->body, stops);
    } else if (const auto* group = std::get_if<shell::Group>(&node); group && !group->subshell) {
      add_stopping_points(group->body, stops);
    } else if (const auto* function = std::get_if<shell::Function>(&node)) {
      add_stopping_points(function->body, stops);
    } else if (const auto* chain = std::get_if<shell::AndOr>(&node)) {
      add_stopping_points(std::span(chain->operands).last(1), stops);
    } else if (!command.background && !(pipeline && pipeline->negated)) {
      stops.push_back(command.range);
    }
  }
}

}  // namespace

Verdict script_fails(const CiModel& model, const std::string& script, Span place, const VariableLookup& variable) {
  const auto parsed = [&](std::string text) -> const shell::Script& {
    return model.script(Excerpt::computed(std::move(text), place));
  };
  // The interpreter goes on after a failure, so the stops are written out.
  std::vector<shell::Range> stops;
  if (!contains(script, "set +e")) add_stopping_points(parsed(script).commands, stops);
  std::string strict;
  std::size_t copied = 0;
  for (const shell::Range& stop : stops) {
    strict.append(script, copied, stop.offset - copied).append("{ ");
    strict.append(script, stop.offset, stop.length).append(" || exit 1; }");
    copied = std::size_t{stop.offset} + stop.length;
  }
  strict.append(script, copied);
  BareHost host(variable);
  const shell::Outcome outcome = shell::Interpreter(host).run(parsed(std::move(strict)), {.directory = "/"});
  return host.lost() ? Verdict::maybe : negate(outcome.succeeds);
}

}  // namespace willrun
