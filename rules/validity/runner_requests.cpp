#include "rules/validity/runner_requests.h"

#include <fmt/format.h>

namespace willrun {
namespace {

bool is_written_out(const Field& field) { return !field.text().empty() && !contains(field.text(), "${{"); }

/// The items of a list, or else the value alone.
std::span<const Field> listed_labels(const Field& value) {
  return value && value.node->is_sequence() ? std::span(value.children) : std::span(&value, 1);
}

/// Each value that a job's matrix writes for `matrix.KEY` or for something below it.
std::vector<const Field*> written_matrix_values(const Job& job, const Strings& path) {
  const Field& matrix = job.strategy["matrix"];
  const std::string& key = path[1];
  TextMap<bool> excluded;
  for (const Field& row : matrix["exclude"].children) {
    if (row.children.size() == 1 && is_written_out(row[key])) excluded.emplace(row[key].text(), true);
  }
  std::vector<const Field*> values;
  for (const Field& value : matrix[key].children) {
    if (!excluded.contains(value.text())) values.push_back(&value);
  }
  for (const Field& row : matrix["include"].children) {
    if (row[key]) values.push_back(&row[key]);
  }
  for (const Field*& value : values) {
    for (const std::string& name : std::span(path).subspan(2)) value = &(*value)[name];
  }
  return values;
}

/// As `linux` is in `matrix.os == 'linux' && 'ubuntu' || matrix.os`, which puts another label in its place.
bool is_singled_out(const expr::Node& whole, std::string_view value) {
  bool found = false;
  expr::walk(whole, [&](const expr::Node& part) {
    if (part.kind == expr::Node::Kind::logical_or || part.kind == expr::Node::Kind::logical_and) return;
    for (const expr::Node& side : part.operands) {
      const std::string_view text = side.value.characters();
      found = found || (!text.empty() && contains(to_lower(value), to_lower(text)));
    }
  });
  return found;
}

/// Adds what `part` may stand for, in a label that has one hole.
void add_choices(const Job& job, const Field& label, const expr::Node& part, RunnerRequest& request) {
  const expr::Template::Hole& hole = label.content.holes.front();
  const std::string_view text = label.text();
  const auto filled = [&](std::string_view value) {
    return fmt::format("{}{}{}", text.substr(0, hole.offset), value, text.substr(hole.offset + hole.length));
  };
  if (part.kind == expr::Node::Kind::logical_or) {
    for (const expr::Node& operand : part.operands) add_choices(job, label, operand, request);
  } else if (part.kind == expr::Node::Kind::logical_and) {
    add_choices(job, label, part.operands.back(), request);
  } else if (!part.value.characters().empty()) {
    request.choices.push_back(
        {{std::string(trim(filled(part.value.characters()))), label.node->scalar.locate(part.offset, part.length)}});
  } else if (part.reference.key.starts_with("matrix.")) {
    for (const Field* value : written_matrix_values(job, part.reference.path)) {
      if (is_singled_out(hole.expression, value->text())) continue;
      std::vector<Name>& choice = request.choices.emplace_back();
      for (const Field& item : listed_labels((*value)["labels"] ? (*value)["labels"] : *value)) {
        if (is_written_out(item)) choice.push_back({std::string(trim(filled(item.text()))), item.span()});
      }
      request.has_group = request.has_group || (*value)["group"];
    }
  }
}

}  // namespace

RunnerRequest runner_request(const Job& job) {
  RunnerRequest request{.has_group = static_cast<bool>(job.runs_on["group"])};
  for (const Field& label : listed_labels(job.runs_on["labels"] ? job.runs_on["labels"] : job.runs_on)) {
    if (is_written_out(label)) {
      request.fixed.push_back({std::string(trim(label.text())), label.span()});
    } else if (label.content.holes.size() == 1 && !label.content.error) {
      add_choices(job, label, label.content.holes.front().expression, request);
    }
  }
  return request;
}

}  // namespace willrun
