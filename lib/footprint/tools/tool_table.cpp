#include <fmt/format.h>

#include "base/path.h"
#include "footprint/footprints.h"
#include "footprint/runners/runner.h"
#include "footprint/tools/tool_rows.h"
#include "footprint/tools/tools.h"

namespace willrun {
namespace {

/// With one of these a tool works on something other than the project, or not at all.
bool leaves_project_alone(const Call& call) {
  // Beside other arguments, Maven's `-V` prints the version and goes on.
  if (call.words.size() == 2 && call.words.back() == "-V") return true;
  return std::ranges::any_of(call.words, [](const std::string& word) {
    if (word.starts_with("nixpkgs#") || word.starts_with("github:")) return true;
    return word.starts_with('-') && is_listed(word, "-g --global --version --help --no-project --script");
  });
}

/// `section` is a path of keys in TOML or JSON, and in an INI file the name of a section or of its parent.
bool has_section(Recorder& recorder, const std::string& path, std::string_view section) {
  const SourceFile* file = recorder.tree().read(path);
  const auto keys = split(section, '.');
  if (!file || !contains(file->text(), keys.back())) return false;
  if (is_listed(path::extension(path), ".json .toml")) {
    const yaml::Node* node = &recorder.footprints().document(path);
    for (const std::string_view key : keys) node = &(*node)[key];
    return !node->is_null();
  }
  const Excerpt source = Excerpt::of(*file);
  return std::ranges::any_of(split_lines(source.text()), [&](std::string_view line) {
    return line.starts_with('[') && line.substr(1, line.find_first_of("].:") - 1) == section;
  });
}

/// Empty when the folder has none of a row's alternatives.
std::string first_in_folder(Recorder& recorder, std::string_view folder, std::string_view alternatives) {
  for (const std::string_view name : split(alternatives, '|')) {
    std::string file = path::join(folder, before(name, '#'));
    if (recorder.tree().is_file(file) && (!contains(name, '#') || has_section(recorder, file, after(name, '#'))))
      return file;
  }
  return {};
}

bool takes_subcommand(const ToolRow& row, const Call& call) {
  if (row.subcommands.empty()) return true;
  Strings operands = call.operands(row.folder_options);
  // `cargo +nightly test`
  if (!operands.empty() && operands.front().starts_with('+')) operands.erase(operands.begin());
  return is_listed(operands.empty() ? "-" : operands.front(), row.subcommands);
}

/// Whether the call names its own toolchain, so that rustup ignores the file.
bool overrides_toolchain(Recorder& recorder, const Call& call) {
  return (call.words.size() > 1 && call.words[1].starts_with('+')) ||
         environment_value(recorder, call, "RUSTUP_TOOLCHAIN");
}

void use_row(Recorder& recorder, const Call& call, std::string_view program, const ToolRow& row) {
  if (row.installs == rust_toolchain && overrides_toolchain(recorder, call)) return;
  const auto replacement = call.option(row.file_options);
  // Ruff's `--config` also takes a setting.
  if (replacement && !contains(*replacement, '=') && !recorder.locate_folder(call, *replacement)) {
    const auto file = recorder.locate_file(call, *replacement);
    if (file) recorder.use(call, *file, {row.installs.empty() ? UseKind::reads : UseKind::installs});
    return;
  }
  const std::string named = call.option(row.folder_options).value_or(".");
  auto folder = recorder.locate_folder(call, named);
  if (const auto file = folder ? std::nullopt : recorder.locate_file(call, named)) {
    folder = Located{std::string(path::parent(file->path)), file->guessed};
  }
  if (!folder) return;
  while (row.search == Search::project && first_in_folder(recorder, folder->path, before(row.installs, ' ')).empty()) {
    if (folder->path.empty()) return;
    folder->path.resize(path::parent(folder->path).size());
  }
  const std::string phrase = fmt::format("runs `{}`, which reads `{{}}`", program);
  for (const UseKind kind : {UseKind::installs, UseKind::reads}) {
    for (const std::string_view name : split_words(kind == UseKind::installs ? row.installs : row.reads)) {
      // The nearest one counts. Those above it may belong to a workspace that holds this project.
      bool nearest = true;
      for (std::string_view above = folder->path;; above = path::parent(above)) {
        if (const std::string file = first_in_folder(recorder, above, name); !file.empty()) {
          if (nearest || name == "Cargo.toml" || name == "package.json") {
            recorder.use(
                call, {file, folder->guessed},
                {.kind = nearest ? kind : UseKind::reads, .phrase = phrase, .implied = true, .guessed = !nearest});
          }
          nearest = false;
        }
        if (above.empty() || row.search != Search::upward) break;
      }
    }
  }
}

/// CMake takes its source folder from `-S`, an operand or the working directory, and none when it only builds.
void use_cmake_files(Recorder& recorder, const Call& call) {
  const auto only_builds = [](auto& word) { return is_listed(word, "--build --install -E -P --workflow"); };
  if (std::ranges::any_of(call.words, only_builds)) return;
  const Strings operands = call.operands("-B -G -D -A -T -C --preset --toolchain");
  std::string source = call.option("-S").value_or(operands.empty() ? "." : operands.back());
  for (const std::string& word : call.words) {
    if (word.starts_with("-S") && word.size() > 2) source = word.substr(2);
  }
  const ToolRow row{.installs = "CMakeLists.txt", .reads = call.option("--preset") ? "CMakePresets.json" : ""};
  use_row(recorder, {{}, path::join(call.directory, source), call.span, call.certain}, "cmake", row);
}

}  // namespace

void use_implied_files(Recorder& recorder, const Call& call, std::string_view program) {
  static const TextMap<std::vector<const ToolRow*>> rows_by_program = [] {
    TextMap<std::vector<const ToolRow*>> index;
    for (const ToolRow& row : tool_rows) {
      for (const std::string_view name : split_words(row.programs)) index[std::string(name)].push_back(&row);
    }
    return index;
  }();
  for (const ToolRow& row : version_manager_rows) {
    if (row.programs == program && call.operands().size() == 1 && takes_subcommand(row, call))
      use_row(recorder, call, program, row);
  }
  const auto found = rows_by_program.find(program);
  const bool is_tool =
      found != rows_by_program.end() || program == "cmake" || !recorder.footprints().settings().tools.empty();
  if (!is_tool || leaves_project_alone(call)) return;
  if (program == "cmake") use_cmake_files(recorder, call);
  if (found != rows_by_program.end()) {
    for (const ToolRow* row : found->second) {
      if (takes_subcommand(*row, call)) use_row(recorder, call, program, *row);
    }
  }
  for (const ToolFiles& tool : recorder.footprints().settings().tools) {
    if (!equal_ignoring_case(tool.command, program)) continue;
    const std::string installs = join(tool.installs, " ");
    const std::string reads = join(tool.reads, " ");
    use_row(recorder, call, program, {.installs = installs, .reads = reads});
  }
}

}  // namespace willrun
