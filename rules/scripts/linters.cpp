#include "rules/scripts/linters.h"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <limits>
#include <numeric>
#include <tuple>

#include "base/error.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "os/file_stamp.h"
#include "os/temporary_folder.h"
#include "os/thread_pool.h"

namespace willrun::rules {
namespace {

/// The names of so many fit in the 128 KiB that Linux allows a command line at the least.
constexpr std::size_t most_files_for_start = 3'000;
/// Several times what the tools need on a busy machine.
constexpr std::chrono::microseconds time_for_byte{500};

/// The inputs for one start of a tool.
struct LintShare {
  std::vector<std::size_t> members;
  std::size_t bytes = 0;
};

/// The largest input first, each to the share that has the least so far.
std::vector<LintShare> balanced_shares(std::span<const LintInput> inputs) {
  std::vector<std::size_t> order(inputs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return inputs[index].text.size(); });
  std::vector<LintShare> shares(
      std::min(inputs.size(), std::max(thread_count(), inputs.size() / most_files_for_start + 1)));
  for (const std::size_t index : order) {
    LintShare& least = *std::ranges::min_element(shares, {}, [](const LintShare& share) {
      return std::tuple(share.members.size() >= most_files_for_start, share.bytes, share.members.size());
    });
    least.members.push_back(index);
    least.bytes += inputs[index].text.size();
  }
  return shares;
}

[[noreturn]] void fail_to_lint(const Linter& tool, const ProcessResult& result) {
  // Python ends its report of a crash with the cause, and shellcheck begins with it.
  const auto lines = split_words(result.errors, "\r\n");
  const std::string_view cause = lines.empty()                            ? "it gave no answer that can be read"
                                 : contains(result.errors, "Traceback (") ? lines.back()
                                                                          : lines.front();
  throw Error(fmt::format("`{}` failed with status {}: {}", tool.name, result.status, abbreviated(cause, 200)));
}

void lint_share(const Linter& tool, std::span<const LintInput> inputs, const LintShare& share,
                std::chrono::milliseconds patience, std::vector<Remarks>& answers) {
  const TemporaryFolder folder;
  // A script may `source` any file on the command line, so it must not be able to guess their names.
  const auto name_of_file = [&](std::size_t index) {
    return fmt::format("{}-{}", folder.path().filename().string(), index);
  };
  Strings command{*std::ranges::find_if(tool.programs, is_on_path)};
  append(command, tool.arguments);
  LintFiles files;
  for (const std::size_t index : share.members) {
    const std::string& name = command.emplace_back(name_of_file(index));
    folder.write(name, files.emplace(name, tool.prepare(inputs[index])).first->second.text());
  }
  // In the repository, a version manager's shim or a relative entry of PATH would let its files choose what runs.
  Strings environment{"PWD=" + folder.path().string()};
  append(environment, tool.environment);
  const auto time_limit =
      patience + std::chrono::floor<std::chrono::seconds>(time_for_byte * static_cast<long>(share.bytes));
  const ProcessResult result = Process(command, environment, time_limit, folder.path().string()).finish();

  // Both tools exit with 1 when they have something to say.
  auto by_file = result.status <= 1 ? tool.read(result, files) : std::nullopt;
  if (!by_file || (result.status == 1 && by_file->empty())) fail_to_lint(tool, result);
  for (const std::size_t index : share.members) {
    const std::string name = name_of_file(index);
    for (Remark& remark : (*by_file)[name]) {
      if (files.at(name).restore(remark)) answers[index].push_back(std::move(remark));
    }
  }
}

}  // namespace

LintFile::LintFile(std::string_view script, std::size_t insert_at, std::string_view lines)
    : file_(std::make_unique<SourceFile>(
          "", fmt::format("{}{}{}\n", script.substr(0, insert_at), lines, script.substr(insert_at)))),
      inserted_at_(insert_at),
      inserted_size_(lines.size()),
      inserted_lines_(static_cast<int>(std::ranges::count(lines, '\n'))) {}

std::size_t LintFile::offset_of_byte(int line, int column) const {
  line = std::clamp(line, 1, file_->line_count());
  return file_->line_start(line) + std::min<std::size_t>(std::max(column, 1) - 1, file_->line_text(line).size());
}

std::size_t LintFile::offset_of_character(int line, int column) const {
  const std::size_t end = offset_of_byte(line, std::numeric_limits<int>::max());
  std::size_t at = offset_of_byte(line, 1);
  for (; at < end; ++at) {
    const bool continues_character = (static_cast<unsigned char>(text()[at]) & 0xC0U) == 0x80;
    if (!continues_character && --column <= 0) break;
  }
  return at;
}

bool LintFile::restore(Remark& remark) const {
  if (remark.offset >= inserted_at_ && remark.offset < inserted_at_ + inserted_size_) return false;
  const auto in_script = [&](std::size_t at) {
    return at <= inserted_at_ ? at : std::max(at, inserted_at_ + inserted_size_) - inserted_size_;
  };
  remark.length = in_script(remark.offset + remark.length) - in_script(remark.offset);
  remark.offset = in_script(remark.offset);
  const int first_inserted = file_->line_at(inserted_at_);
  remark.message =
      renumbered(remark.message, [&](int line) { return line > first_inserted ? line - inserted_lines_ : line; });
  return true;
}

const Linter& linter_named(std::string_view name) { return name == pyflakes().name ? pyflakes() : shellcheck(); }

bool is_installed(const Linter& tool) { return std::ranges::any_of(tool.programs, is_on_path); }

std::string linter_stamp(const Linter& tool) {
  const auto program = std::ranges::find_if(tool.programs, is_on_path);
  if (program == tool.programs.end()) return "";
  std::error_code absent;
  const auto file = std::filesystem::canonical(find_program(*program).value_or(""), absent);
  if (!file.filename().string().starts_with(tool.name)) return "";
  std::array<char, 256> start{};
  std::ifstream(file).getline(start.data(), start.size());
  const std::string_view first_line = start.data();
  if (!first_line.starts_with("#!")) return file_stamp(file);
  // An installer of Python packages writes such a script anew with each version.
  const std::string_view interpreter = before(trim(first_line.substr(2)), ' ');
  return path::name(interpreter).starts_with("python") ? file_stamp(file) + ' ' + file_stamp(interpreter) : "";
}

void require_installed(const Linter& tool) {
  if (is_installed(tool)) return;
  throw Error(
      fmt::format("cannot run `{}`: it is not on PATH; install it, or take it out of `--with` and the "
                  "configuration's `with`",
                  tool.name));
}

std::vector<Remarks> run_linter(const Linter& tool, std::span<const LintInput> inputs,
                                std::chrono::milliseconds patience) {
  require_installed(tool);
  const std::vector<LintShare> shares = balanced_shares(inputs);
  std::vector<Remarks> answers(inputs.size());
  parallel_for(shares.size(), [&](std::size_t index) { lint_share(tool, inputs, shares[index], patience, answers); });
  return answers;
}

std::string renumbered(std::string_view message, const std::function<int(int)>& line_for) {
  constexpr std::string_view word = " line ";
  std::string result;
  for (auto at = message.find(word); at != message.npos; at = message.find(word)) {
    result += message.substr(0, at + word.size());
    message.remove_prefix(at + word.size());
    const std::size_t digits = CharacterSet("0123456789").skip(message, 0);
    if (digits == 0 || digits > 7 ||
        !(result.ends_with(" on line ") || result.ends_with(" from line ") || result.ends_with(" at line ")))
      continue;
    result += std::to_string(line_for(std::stoi(std::string(message.substr(0, digits)))));
    message.remove_prefix(digits);
  }
  return result.append(message);
}

}  // namespace willrun::rules
