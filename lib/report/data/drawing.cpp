#include "report/data/drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/path.h"
#include "base/wording.h"
#include "report/plan_wording.h"
#include "report/printable.h"
#include "views/layout.h"

namespace willrun::report {
namespace {

/// A workflow's triggers, or a job. Its key is ours, so that no name has to be a valid identifier.
struct Box {
  std::string key;
  Strings lines;
  bool is_trigger = false;
  std::optional<Verdict> verdict;
};

struct Arrow {
  enum class Kind : std::uint8_t { starts, needs, calls, workflow_run };

  Kind kind = Kind::needs;
  std::string from;
  std::string to;
};

struct Paint {
  std::string_view fill;
  std::string_view stroke;
  std::string_view text;
};

/// In the order of `Verdict`.
constexpr std::array<Paint, 3> verdict_paints{
    {{"#f3f4f6", "#9aa1ab", "#59616c"}, {"#fff3cd", "#9a6700", "#1f2328"}, {"#d8f3df", "#1a7f37", "#1f2328"}}};

std::string box_key(std::size_t workflow) { return fmt::format("w{}", workflow); }
std::string box_key(std::size_t workflow, std::size_t job) { return fmt::format("w{}j{}", workflow, job); }

std::vector<Box> boxes_of(const Diagram& diagram, std::size_t index) {
  const Diagram::Workflow& workflow = diagram.workflows[index];
  std::vector<Box> boxes{{box_key(index), {"on " + in_prose(workflow.events, 4, "or")}, true, workflow.starts}};
  if (!workflow.runnable) boxes.front().lines = {"GitHub refuses this workflow"};
  for (const Diagram::Job& job : workflow.jobs) {
    Box box{.key = box_key(index, boxes.size() - 1), .lines = {job.id}, .verdict = job.runs};
    if (!job.calls_unread.empty()) box.lines.push_back("calls " + job.calls_unread);
    boxes.push_back(std::move(box));
  }
  for (Box& box : boxes) {
    if (box.verdict) box.lines.push_back(fmt::format("({})", start_phrase(*box.verdict)));
  }
  return boxes;
}

std::vector<Arrow> arrows_of(const Diagram& diagram) {
  std::vector<Arrow> arrows;
  for (std::size_t index = 0; index < diagram.workflows.size(); ++index) {
    const Diagram::Workflow& workflow = diagram.workflows[index];
    for (const std::size_t leader : workflow.follows) {
      arrows.push_back({Arrow::Kind::workflow_run, box_key(leader), box_key(index)});
    }
    for (std::size_t place = 0; place < workflow.jobs.size(); ++place) {
      const Diagram::Job& job = workflow.jobs[place];
      const std::string key = box_key(index, place);
      if (job.needs.empty()) arrows.push_back({Arrow::Kind::starts, box_key(index), key});
      for (const std::size_t need : job.needs) arrows.push_back({Arrow::Kind::needs, box_key(index, need), key});
      if (job.calls) arrows.push_back({Arrow::Kind::calls, key, box_key(*job.calls)});
    }
  }
  return arrows;
}

std::string label_line(std::string_view text) {
  constexpr std::size_t longest = 120;
  return printable(abbreviated(text, longest));
}

/// Graphviz reads backslash escapes and HTML entities even in a quoted label.
std::string dot_label(const Strings& lines) {
  Strings escaped;
  for (const std::string& line : lines) {
    escaped.push_back(
        replace_all(replace_all(replace_all(label_line(line), "\\", "\\\\"), "\"", "\\\""), "&", "&amp;"));
  }
  return fmt::format("label=\"{}\"", join(escaped, "\\n"));
}

/// Mermaid reads HTML, Markdown, icons, formulas and its own directives in a label, so only harmless punctuation stays.
std::string mermaid_label(const Strings& lines) {
  Strings escaped;
  for (const std::string& line : lines) {
    std::string& text = escaped.emplace_back();
    for (const char c : label_line(line)) {
      const bool inside_word = c == '_' && !text.empty() && (is_letter(text.back()) || is_digit(text.back()));
      const bool plain = is_letter(c) || is_digit(c) || contains(" -.,/()", c) || inside_word || (c & 0x80) != 0;
      text += plain ? std::string(1, c) : fmt::format("#{};", static_cast<int>(c));
      // It looks for `$$`, `fa:` and `\n` after decoding too. A word joiner breaks them up unseen.
      if (contains("$:\\", c)) text += "#8288;";
    }
  }
  return fmt::format("\"{}\"", join(escaped, "<br>"));
}

/// Boxes are as wide as the longest id, within bounds.
Layout layout_of(const Diagram::Workflow& workflow) {
  constexpr std::size_t most_letters = 40;
  std::size_t letters = 20;
  Edges needs;
  for (std::size_t index = 0; index < workflow.jobs.size(); ++index) {
    const Diagram::Job& job = workflow.jobs[index];
    const std::size_t letters_for_call = job.calls || !job.calls_unread.empty() ? 34 : 0;
    letters = std::max({letters, job.id.size(), letters_for_call});
    for (const std::size_t need : job.needs) needs.emplace_back(need, index);
  }
  const int width = static_cast<int>(std::min(letters, most_letters)) * 29 / 4 + 21;
  return lay_out(workflow.jobs.size(), needs, {width, 44});
}

std::string point_json(Layout::Point point) { return fmt::format("[{},{}]", point.x, point.y); }

std::string points_json(const std::vector<Layout::Point>& points) {
  Strings texts;
  std::ranges::transform(points, std::back_inserter(texts), point_json);
  return fmt::format("[{}]", join(texts, ","));
}

std::string layout_json(const Layout& layout) {
  Strings lines;
  lines.reserve(layout.lines.size());
  for (const Layout::Line& line : layout.lines) {
    lines.push_back(fmt::format("[{},{},{},{}]", line.from, line.to, points_json(line.points), line.closes_cycle));
  }
  return fmt::format(R"({{"size":{},"box_size":{},"boxes":{},"lines":[{}]}})", point_json(layout.size),
                     point_json(layout.box_size), points_json(layout.boxes), join(lines, ","));
}

}  // namespace

std::string diagram_layouts(const Diagram& diagram) {
  Strings layouts;
  layouts.reserve(diagram.workflows.size());
  for (const Diagram::Workflow& workflow : diagram.workflows) layouts.push_back(layout_json(layout_of(workflow)));
  return fmt::format("[{}]", join(layouts, ","));
}

std::string diagram_dot(const Diagram& diagram) {
  std::string text = R"(digraph willrun {
  graph [rankdir=LR, fontname=Helvetica, labeljust=l, style=rounded, color="#9aa1ab"];
  node [fontname=Helvetica, fontsize=11, shape=box, style=filled, fillcolor=white];
  edge [fontname=Helvetica, fontsize=9];
)";
  for (std::size_t index = 0; index < diagram.workflows.size(); ++index) {
    const std::string name(path::name(diagram.workflows[index].file));
    text += fmt::format("  subgraph cluster_{} {{\n    {};\n", index, dot_label({name}));
    for (const Box& box : boxes_of(diagram, index)) {
      text += fmt::format("    {} [{}", box.key, dot_label(box.lines));
      if (box.is_trigger) text += R"(, style="filled,rounded")";
      if (box.verdict) {
        const Paint& paint = verdict_paints.at(static_cast<std::size_t>(*box.verdict));
        text += fmt::format(R"(, fillcolor="{}", color="{}", fontcolor="{}")", paint.fill, paint.stroke, paint.text);
      }
      text += "];\n";
    }
    text += "  }\n";
  }
  constexpr std::array styles{R"( [color="#9aa1ab", arrowhead=none])", "", R"( [style=dashed, label="calls"])",
                              R"( [style=bold, label="workflow_run"])"};
  for (const Arrow& arrow : arrows_of(diagram)) {
    text += fmt::format("  {} -> {}{};\n", arrow.from, arrow.to, styles.at(static_cast<std::size_t>(arrow.kind)));
  }
  return text + "}\n";
}

std::string diagram_mermaid(const Diagram& diagram) {
  std::string text = "flowchart LR\n";
  for (std::size_t index = 0; index < diagram.workflows.size(); ++index) {
    const std::string name(path::name(diagram.workflows[index].file));
    text += fmt::format("  subgraph f{} [{}]\n", index, mermaid_label({name}));
    for (const Box& box : boxes_of(diagram, index)) {
      const std::string shape = fmt::format("[{}]", mermaid_label(box.lines));
      text += fmt::format("    {}{}", box.key, box.is_trigger ? fmt::format("({})", shape) : shape);
      text += box.verdict ? fmt::format(":::{}\n", name_of(*box.verdict)) : "\n";
    }
    text += "  end\n";
  }
  constexpr std::array styles{"---", "-->", "-. calls .->", "== workflow_run ==>"};
  for (const Arrow& arrow : arrows_of(diagram)) {
    text += fmt::format("  {} {} {}\n", arrow.from, styles.at(static_cast<std::size_t>(arrow.kind)), arrow.to);
  }
  if (diagram.workflows.empty() || !diagram.workflows.front().starts) return text;
  for (const Verdict verdict : {Verdict::yes, Verdict::maybe, Verdict::no}) {
    const Paint& paint = verdict_paints.at(static_cast<std::size_t>(verdict));
    text += fmt::format("  classDef {} fill:{},stroke:{},color:{}\n", name_of(verdict), paint.fill, paint.stroke,
                        paint.text);
  }
  return text;
}

}  // namespace willrun::report
