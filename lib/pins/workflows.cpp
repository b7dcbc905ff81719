#include <array>
#include <set>

#include "base/lists.h"
#include "base/partial_text.h"
#include "pins/sources.h"
#include "workflow/fields.h"
#include "workflow/matrix.h"

namespace willrun::pins {
namespace {

struct RuntimeInput {
  std::string_view input;
  std::string_view runtime;
};

constexpr auto runtime_inputs = std::to_array<RuntimeInput>({
    {"python-version", "python"},
    {"node-version", "node"},
    {"go-version", "go"},
    {"java-version", "java"},
    {"ruby-version", "ruby"},
    {"php-version", "php"},
    {"dotnet-version", "dotnet"},
});

/// The inputs by which someone else's workflow takes its `runs-on`.
constexpr std::string_view runner_inputs = "runner runs-on runs_on runner-type runner_type";

/// Where a field stands. Both are null in an action.
struct FieldOwner {
  const Workflow* workflow = nullptr;
  const Job* job = nullptr;
};

/// One value that a field takes.
struct WrittenValue {
  std::string text;
  Span span;
  bool varied = false;
  /// The matrix's values that it is put together from, when no one of them is all of it.
  std::vector<Span> parts;
};

/// Knows one row of a job's matrix, and the `env` that is written out.
class RowContext : public UnknownContext {
 public:
  RowContext(FieldOwner owner, const expr::Value& row) : owner_(owner), row_(row) {}

  expr::Value lookup(const expr::Reference& reference) override {
    if (reference.path.front() == "matrix") return row_.member(std::span(reference.path).subspan(1));
    if (reference.path.front() != "env" || reference.path.size() != 2) return expr::Value::unknown();
    const Field& own = owner_.job->env[reference.path[1]];
    const Field& variable = own ? own : owner_.workflow->env[reference.path[1]];
    return variable && variable.content.holes.empty() ? expr::Value::string(variable.text()) : expr::Value::unknown();
  }

 private:
  FieldOwner owner_;
  const expr::Value& row_;
};

/// The places of `text` under `key`, or under any key if that is empty.
void find_scalars(const Field& field, std::string_view key, std::string_view text, std::vector<Span>& spans) {
  if (equal_ignoring_case(field.name(), key)) key = {};
  if (key.empty() && field.text() == text) add_unique(spans, field.span());
  for (const Field& child : field.children) {
    if (child.name() != "exclude") find_scalars(child, key, text, spans);
  }
}

/// Where the matrix has the values that a row gives the field's expressions.
std::vector<Span> matrix_places(const Job& job, const MatrixRow& row, const Field& field) {
  std::vector<Span> spans;
  for (const auto& hole : field.content.holes) {
    const Strings& path = hole.expression.reference.path;
    if (path.size() < 2 || path.front() != "matrix") continue;
    const std::string text = row.values.member(std::span(path).subspan(1)).text();
    if (!text.empty()) find_scalars(job.strategy, path.back(), text, spans);
  }
  return spans;
}

bool is_switched_off(const Condition& condition) {
  return condition && condition.expression.kind == expr::Node::Kind::literal &&
         condition.expression.value.truthy() == Verdict::no;
}

class WorkflowScan {
 public:
  WorkflowScan(const JobGraph& graph, std::span<const JobInput> jobs, Inventory& into) : graph_(graph), into_(into) {
    for (const JobInput& input : jobs) footprints_.emplace(input.job, input.footprint);
  }

  void read_job(const Workflow& workflow, const Job& job) {
    const auto known = footprints_.find(&job);
    footprint_ = known == footprints_.end() ? nullptr : known->second;
    const bool runs = (known == footprints_.end() || footprint_) && !is_switched_off(job.condition);
    const FieldOwner owner{&workflow, &job};
    read_runner(owner, runs);
    read_image(owner, job.container["image"] ? job.container["image"] : job.container, runs);
    for (const Field& service : job.services.children) read_image(owner, service["image"], runs);
    for (const Step& step : job.steps) read_step(owner, step, runs);
    if (!job.uses || job.uses->is_local()) return;
    for (const Field& input : job.with.children) {
      if (is_listed(input.name(), runner_inputs)) read_label(owner, input, runs);
    }
    for (const RuntimeInput& row : runtime_inputs) read_runtime(owner, job.with[row.input], row.runtime, runs);
  }

  void read_action(const Action& action) {
    footprint_ = nullptr;
    if (action.runtime.text.starts_with("node")) {
      add({.kind = Kind::runtime,
           .name = std::string(action_runtime),
           .version = action.runtime.text.substr(4),
           .varied = true},
          action.runtime.span, true);
    }
    for (const Step& step : action.steps) read_step({}, step, true);
  }

 private:
  void add(Pin pin, Span span, bool reached) {
    pin.span = span;
    pin.reached = reached;
    into_.pins.push_back(std::move(pin));
  }

  void add_value(Pin pin, const WrittenValue& value, const Field& field, bool reached) {
    pin.varied = value.varied;
    if (value.span != field.span()) pin.use = field.span();
    std::ranges::copy_if(value.parts, std::back_inserter(pin.parts), [&](Span part) {
      const std::string_view piece = trim(part.text(), "\"'");
      return piece != pin.version && contains(pin.version, piece);
    });
    add(std::move(pin), value.span, reached);
  }

  void read_runner(FieldOwner owner, bool runs) {
    // A group, or a second label, selects someone's own machines, which may reuse any name.
    const Field& written = owner.job->runs_on;
    const Field& labels = written["labels"] ? written["labels"] : written;
    if (written["group"] || labels.children.size() > 1) return;
    read_label(owner, labels.children.empty() ? labels : labels.children.front(), runs);
  }

  void read_label(FieldOwner owner, const Field& label, bool runs) {
    for (const WrittenValue& value : values(owner, label))
      add_value({.kind = Kind::runner, .name = to_lower(value.text)}, value, label, runs);
  }

  void read_image(FieldOwner owner, const Field& image, bool runs) {
    for (const WrittenValue& value : values(owner, image)) {
      if (auto pin = image_pin(value.text)) add_value(std::move(*pin), value, image, runs);
    }
  }

  void read_step(FieldOwner owner, const Step& step, bool job_runs) {
    if (!step.uses || step.uses->is_local()) return;
    const Uses& uses = *step.uses;
    const bool runs = job_runs && !is_switched_off(step.condition);
    if (uses.kind == Uses::Kind::docker) {
      if (auto pin = image_pin(uses.repository)) add(std::move(*pin), uses.span, runs);
      return;
    }
    const std::string_view written = uses.ref.size() == 40 ? commented_version(uses.span) : uses.ref;
    const auto version = Version::parse(written, Scheme::semver);
    add({.kind = Kind::action,
         .name = uses.repository,
         .version = std::string(version ? written : ""),
         .series = version && version->release.size() < 3,
         .ref = uses.ref},
        uses.span, runs);
    for (const RuntimeInput& row : runtime_inputs) read_runtime(owner, step.with[row.input], row.runtime, runs);
  }

  void read_runtime(FieldOwner owner, const Field& input, std::string_view runtime, bool runs) {
    for (const WrittenValue& value : values(owner, input)) {
      const std::string_view written = without_suffix(value.text, ".x");
      const auto version = Version::parse(written);
      if (!version) continue;
      add_value({.kind = Kind::runtime,
                 .name = std::string(runtime),
                 .version = std::string(written),
                 .series = version->release.size() < 3,
                 .jobs = footprint_ ? Jobs{footprint_} : Jobs{}},
                value, input, runs);
    }
  }

  /// The known values of a scalar over the job's matrix and its callers' inputs.
  std::vector<WrittenValue> values(FieldOwner owner, const Field& field) {
    if (field.text().empty()) return {};
    const auto& holes = field.content.holes;
    if (holes.empty()) return {{field.text(), field.span()}};
    if (!owner.job) return {};
    const Strings& path = holes.front().expression.reference.path;
    if (holes.front().length == field.text().size() && path.size() == 2 && path.front() == "inputs")
      return input_values(*owner.workflow, path[1]);
    Strings texts;
    TextMap<std::vector<Span>> sources;
    for (const MatrixRow& row : matrix_of(*owner.job).rows) {
      RowContext context(owner, row.values);
      const expr::Value value = evaluate(field, context);
      const std::string text = (value.items().size() == 1 ? value.items().front() : value).text();
      if (!row.certain || !is_known(text) || text.empty()) continue;
      add_unique(texts, text);
      add_all_unique(sources[text], matrix_places(*owner.job, row, field));
    }
    const bool is_one_value = holes.front().length == field.text().size();
    std::vector<WrittenValue> found;
    for (const std::string& text : texts) {
      std::vector<Span> spans = is_one_value ? sources[text] : std::vector<Span>();
      for (const Field* place : {&owner.job->strategy, &owner.job->env, &owner.workflow->env}) {
        if (spans.empty()) find_scalars(*place, "", text, spans);
      }
      if (spans.empty()) found.push_back({text, field.span(), texts.size() > 1, sources[text]});
      for (const Span span : spans) found.push_back({text, span, texts.size() > 1});
    }
    return found;
  }

  std::vector<WrittenValue> input_values(const Workflow& workflow, const std::string& name) {
    // The empty entry ends a cycle of calls.
    const auto [entry, added] = inputs_.try_emplace({&workflow, name});
    if (!added || !graph_.runnable(workflow)) return entry->second;
    std::vector<WrittenValue> found;
    bool default_used = graph_.callers(workflow).empty();
    for (const JobRef& caller : graph_.callers(workflow)) {
      const Field& argument = caller.job->with[name];
      default_used = default_used || !argument;
      if (!is_switched_off(caller.job->condition)) append(found, values({caller.workflow, caller.job}, argument));
    }
    for (const Trigger& trigger : workflow.triggers) {
      if (trigger.event == "workflow_call" && !default_used) continue;
      for (const Input& input : trigger.inputs) {
        if (equal_ignoring_case(input.name.text, name)) append(found, values({}, input.default_value));
      }
    }
    std::set<std::pair<Span, std::string>> seen;
    for (WrittenValue& value : found) {
      if (seen.emplace(value.span, value.text).second) entry->second.push_back(std::move(value));
    }
    return entry->second;
  }

  const Matrix& matrix_of(const Job& job) {
    return matrices_.get(&job, [&] {
      UnknownContext unknown;
      return expand_matrix(job.strategy ? evaluate(job.strategy, unknown).member("matrix") : expr::Value());
    });
  }

  const JobGraph& graph_;
  Inventory& into_;
  std::unordered_map<const Job*, const Footprint*> footprints_;
  const Footprint* footprint_ = nullptr;
  Memo<const Job*, Matrix> matrices_;
  std::map<std::pair<const Workflow*, std::string>, std::vector<WrittenValue>> inputs_;
};

}  // namespace

std::string_view commented_version(Span commit) {
  const std::string_view line = before(std::string_view(commit.file->text()).substr(commit.end()), '\n');
  const auto words = split_words(after(line, '#'), " \t\r@=");
  for (const std::string_view word : std::span(words).first(std::min<std::size_t>(words.size(), 2))) {
    if ((word.starts_with('v') || contains(word, '.')) && Version::parse(word, Scheme::semver)) return word;
  }
  return {};
}

const Job* job_at(const Workflow& workflow, Span place) {
  const auto job =
      std::ranges::find_if(workflow.jobs, [&](const Job& each) { return encloses(each.node->span, place); });
  return job == workflow.jobs.end() ? nullptr : &*job;
}

void read_workflows(const JobGraph& graph, std::span<const JobInput> jobs, const Strings& action_folders,
                    Inventory& into) {
  WorkflowScan scan(graph, jobs, into);
  for (const Workflow& workflow : graph.workflows()) {
    for (const Job& job : workflow.jobs) scan.read_job(workflow, job);
  }
  for (const std::string& folder : action_folders) {
    if (const Action* action = graph.action(folder)) scan.read_action(*action);
  }
}

}  // namespace willrun::pins
