// The model of tj-actions/changed-files, after its src/utils.ts, src/changedFiles.ts and src/changedFilesOutput.ts.

#include <fmt/format.h>

#include <set>

#include "base/path.h"
#include "simulate/models/detector_parts.h"

namespace willrun {
namespace {

/// Builds the filters from the inputs that hold patterns.
class ChangedFilesPatterns {
 public:
  explicit ChangedFilesPatterns(ActionInputs& inputs) : inputs_(inputs) {}

  ChangeDetector read() && {
    detector_.tool = ChangeDetector::Tool::changed_files;
    ChangeFilter plain = plain_filter();
    for (const bool ignores : {false, true}) {
      const std::string name = ignores ? "files_ignore_yaml" : "files_yaml";
      if (const Excerpt text = inputs_.excerpt(name); !text.text().empty()) add_named_filters(text, name, ignores);
      for (const Excerpt& file : source_files(name)) add_named_filters(file, name + "_from_source_file", ignores);
    }
    auto& filters = detector_.filters;
    if (!plain.patterns.empty() || filters.empty()) filters.insert(filters.begin(), std::move(plain));
    for (ChangeFilter& filter : filters) drop_comments(filter);
    return std::move(detector_);
  }

 private:
  /// The pieces that are not empty, none of them trimmed.
  static std::vector<Excerpt> pieces(const Excerpt& text, std::string_view separator) {
    std::vector<Excerpt> found;
    for (std::size_t start = 0; start < text.text().size() && !separator.empty();) {
      const std::size_t end = std::min(text.text().find(separator, start), text.text().size());
      if (end > start) found.push_back(text.slice(start, end - start));
      start = end + separator.size();
    }
    return found;
  }

  std::vector<Excerpt> list_input(const std::string& name) {
    const Excerpt text = inputs_.excerpt(name);
    if (text.text().empty()) return {};
    const std::string separator = inputs_.separator(name + "_separator", "\n");
    if (separator.empty()) inputs_.doubt_input(name + "_separator", "is empty");
    return pieces(text, separator);
  }

  std::vector<Excerpt> source_files(const std::string& list) {
    const std::string name = list + "_from_source_file";
    std::vector<Excerpt> files = list_input(name);
    for (Excerpt& file : files) file = inputs_.file(name, file.text());
    return files;
  }

  static void add_pattern(ChangeFilter& filter, const Excerpt& text, Span span, bool ignores, bool expands_folders) {
    std::string glob = ignores && !text.text().starts_with('!') ? "!" + text.text() : text.text();
    if (expands_folders && glob.ends_with('/')) glob += "**";
    filter.add(picomatch_pattern(text.text(), glob, span, false));
  }

  ChangeFilter plain_filter() {
    const Field& with = inputs_.step().with;
    const Field& list = with["files"] ? with["files"] : with["files_ignore"];
    ChangeFilter filter{.span = list ? list.key->span : inputs_.step().span,
                        .list = with["files"].node,
                        .quantifier = ChangeFilter::Quantifier::last_match};
    const bool expands_folders = !inputs_.is_before(42);
    for (const bool ignores : {false, true}) {
      const std::string name = ignores ? "files_ignore" : "files";
      for (const Excerpt& entry : list_input(name)) add_pattern(filter, entry, entry.span(), ignores, expands_folders);
      for (const Excerpt& file : source_files(name)) {
        for (const Excerpt& line : pieces(file, "\n")) {
          if (!line.text().starts_with('#')) add_pattern(filter, line, line.span(), ignores, expands_folders);
        }
      }
    }
    if (inputs_.flag("negation_patterns_first")) std::ranges::stable_partition(filter.patterns, &Pattern::negated);
    const auto takes_all = [](const Pattern& pattern) { return pattern.text == "**" && !pattern.negated; };
    if (!inputs_.is_before(40, 0, 2)) std::ranges::stable_partition(filter.patterns, takes_all);
    return filter;
  }

  void add_items(ChangeFilter& filter, const yaml::Node& list, bool ignores) {
    for (const yaml::Node& item : list.items) {
      if (item.is_mapping()) inputs_.doubt(item.span, fmt::format("`{}` has an entry that is no pattern", filter.name));
      if (!trim(item.text()).empty()) add_pattern(filter, item.scalar, item.span, ignores, false);
      add_items(filter, item, ignores);
    }
  }

  void add_named_filters(const Excerpt& text, std::string_view input, bool ignores) {
    detector_.documents.push_back(std::make_unique<const yaml::Node>(inputs_.mapping(text, input)));
    for (const auto& [key, value] : detector_.documents.back()->pairs) {
      const std::string_view trimmed = trim(value.text());
      const bool has_lines = contains(value.text(), '\n');
      // The action sets no output for any other key.
      if (!value.is_sequence() && !has_lines && trimmed.empty()) continue;
      const auto [place, is_new] = places_.try_emplace(key.text(), detector_.filters.size());
      if (is_new) {
        detector_.filters.push_back(
            {.name = key.text(), .span = key.span, .list = &value, .quantifier = ChangeFilter::Quantifier::last_match});
      }
      ChangeFilter& filter = detector_.filters[place->second];
      add_items(filter, value, ignores);
      const Excerpt lines = has_lines ? value.scalar : value.scalar.slice(blanks.skip(value.text()), trimmed.size());
      for (const Excerpt& line : pieces(lines, "\n")) {
        if (!trim(line.text()).empty()) add_pattern(filter, line, line.span(), ignores, false);
      }
    }
  }

  /// Inline, a comment or a blank line is a pattern that matches nothing. It matters only as the one pattern that is
  /// not negated, since it then keeps the list from starting with all files.
  static void drop_comments(ChangeFilter& filter) {
    const auto is_comment = [](const Pattern& pattern) {
      return trim(pattern.text).empty() || trim(pattern.text).starts_with('#');
    };
    const bool takes_files =
        std::ranges::any_of(filter.patterns, [&](const Pattern& each) { return !each.negated && !is_comment(each); });
    std::erase_if(filter.patterns,
                  [&](const Pattern& each) { return is_comment(each) && (takes_files || each.negated); });
    filter.kinds.resize(filter.patterns.size());
  }

  ActionInputs& inputs_;
  ChangeDetector detector_;
  TextMap<std::size_t> places_;
};

struct ChangedFilesOutput {
  enum class Kind : std::uint8_t { files, others, any, only, unknown };

  std::string_view name;
  Kind kind;
  /// Git's letters for the kinds of change that count, in the order in which they are listed.
  std::string_view statuses;
};

const ChangedFilesOutput* changed_files_output(std::string_view name) {
  using enum ChangedFilesOutput::Kind;
  // We do not tell a copy or a change of type from other changes.
  static constexpr ChangedFilesOutput outputs[] = {
      {"added_files", files, "A"},
      {"modified_files", files, "M"},
      {"renamed_files", files, "R"},
      {"deleted_files", files, "D"},
      {"all_changed_files", files, "AMR"},
      {"all_modified_files", files, "AMRD"},
      {"all_changed_and_modified_files", files, "ADMR"},
      {"other_changed_files", others, "AMR"},
      {"other_modified_files", others, "AMRD"},
      {"other_deleted_files", others, "D"},
      {"any_added", any, "A"},
      {"any_changed", any, "AMR"},
      {"any_modified", any, "AMRD"},
      {"any_deleted", any, "D"},
      {"only_changed", only, "AMR"},
      {"only_modified", only, "AMRD"},
      {"only_deleted", only, "D"},
      {"copied_files", unknown, ""},
      {"type_changed_files", unknown, ""},
      {"unmerged_files", unknown, ""},
      {"unknown_files", unknown, ""},
  };
  if (name.ends_with("_files_count")) name = without_suffix(name, "_count");
  const auto* output = std::ranges::find(outputs, name, &ChangedFilesOutput::name);
  return output == std::end(outputs) ? nullptr : output;
}

/// Computes outputs, in the shape that the step's inputs ask for.
class ChangedFilesOutputs {
 public:
  explicit ChangedFilesOutputs(ActionInputs& inputs)
      : separator_(inputs.separator("separator", " ")),
        json_(inputs.flag("json")),
        escapes_json_(inputs.flag("escape_json", true)),
        escapes_for_shell_(!inputs.is_before(41) && inputs.flag("safe_output", true)),
        quotes_paths_(inputs.flag("quotepath", true) && !inputs.flag("use_rest_api")),
        splits_renames_(inputs.flag("output_renamed_files_as_deleted_and_added")),
        folders_(inputs.flag("dir_names")),
        drops_root_(inputs.flag("dir_names_exclude_current_dir")),
        any_needs_patterns_(inputs.is_before(43)),
        has_any_added_(!inputs.is_before(47)),
        has_keys_(!inputs.is_before(40)),
        may_have_new_outputs_(!inputs.is_before(48)) {
    if (!inputs.is_before(43) && inputs.flag("matrix")) {
      json_ = true;
      escapes_json_ = false;
    } else if (inputs.flag("matrix")) {
      inputs.doubt_input("matrix", "is newer than this release");
    }
    const std::string depth = inputs.text("dir_names_max_depth");
    depth_ = depth.empty() ? 0 : parse_integer(depth).value_or(-1);
    if (depth_ < 0) inputs.doubt_input("dir_names_max_depth", "is not a count");
  }

  std::optional<Traced> operator()(const ChangeDetector& detector, std::string_view name, const Change* change) const {
    if (name.starts_with("all_old_new_renamed_files")) return Traced{expr::Value::unknown()};
    const bool has_named_filters = !detector.filters.back().name.empty();
    if (has_named_filters && is_one_of(name, {"changed_keys", "modified_keys"})) {
      return has_keys_ ? keys(detector, change, name == "changed_keys" ? "AMR" : "AMRD")
                       : Traced{expr::Value::unknown()};
    }
    const ChangeFilter* owner = nullptr;
    const ChangedFilesOutput* output = nullptr;
    bool has_filter = false;
    bool has_known_end = false;
    // Any underscore may be the one that ends the filter's name.
    for (std::size_t start = 0; start < name.size(); start = std::min(name.find('_', start), name.size()) + 1) {
      const ChangeFilter* filter = detector.filter(name.substr(0, start == 0 ? 0 : start - 1));
      const ChangedFilesOutput* found = changed_files_output(name.substr(start));
      has_filter = has_filter || filter != nullptr;
      has_known_end = has_known_end || found != nullptr;
      if (!filter || !found || (owner && owner > filter)) continue;
      owner = filter;
      output = found;
    }
    if (may_have_new_outputs_ && has_filter && !has_known_end) return Traced{expr::Value::unknown()};
    if (!owner) return std::nullopt;
    return Traced{value(*owner, *output, name.ends_with("_count"), change), {owner->gate()}};
  }

 private:
  expr::Value value(const ChangeFilter& filter, const ChangedFilesOutput& output, bool counts,
                    const Change* change) const {
    using enum ChangedFilesOutput::Kind;
    if (output.kind == unknown || (output.name == "any_added" && !has_any_added_)) return expr::Value::unknown();
    const bool needs_patterns = output.kind == only || (output.kind == any && any_needs_patterns_);
    if (needs_patterns && filter.patterns.empty()) return flag_output(Verdict::no);
    Selection selection = select(filter, change, output.statuses);
    if (output.kind == any) return flag_output(selection.any());
    if (output.kind != files) {
      Selection rest = select({.quantifier = ChangeFilter::Quantifier::last_match}, change, output.statuses);
      const std::set<std::string_view> taken(selection.names.begin(), selection.names.end());
      std::erase_if(rest.names, [&](const std::string& name) { return taken.contains(name); });
      if (!selection.exact) rest = {.exact = false};
      if (output.kind == only) return flag_output(both(selection.any(), negate(rest.any())));
      selection = std::move(rest);
    }
    return counts ? selection.count() : list(selection);
  }

  Selection select(const ChangeFilter& filter, const Change* change, std::string_view statuses) const {
    if (!change) return {.exact = false};
    const Change split = splits_renames_ ? without_renames(*change) : Change();
    Selection selection;
    std::set<std::string> seen;
    for (const char status : statuses) {
      for (const ChangedFile& file : splits_renames_ ? split : *change) {
        if (status_letter(file.kind) != status) continue;
        // Git quotes such a name before the action matches it, unless the job has no checkout and the API is asked.
        if (quotes_paths_ && !filter.patterns.empty() && !std::ranges::all_of(file.path, is_printable)) {
          selection.exact = false;
          continue;
        }
        const Verdict belongs = filter.matches(file);
        if (belongs == Verdict::no) continue;
        const std::string name = folders_ ? folder_of(file.path) : file.path;
        if (name.empty() || seen.contains(name)) continue;
        if (belongs == Verdict::yes) seen.insert(name);
        selection.add(name, belongs);
      }
    }
    return selection;
  }

  static bool is_printable(char c) { return c >= ' ' && c <= '~'; }

  static char status_letter(ChangeKind kind) {
    if (kind == ChangeKind::added) return 'A';
    if (kind == ChangeKind::deleted) return 'D';
    return kind == ChangeKind::renamed ? 'R' : 'M';
  }

  std::string folder_of(std::string_view file) const {
    std::string_view folder = path::parent(file);
    if (folder.empty()) return drops_root_ ? "" : ".";
    while (depth_ > 0 && std::ranges::count(folder, '/') >= depth_) folder = path::parent(folder);
    return std::string(folder);
  }

  expr::Value list(const Selection& selection) const {
    std::string text = json_ ? selection.json() : std::string(trim(join(selection.names, separator_)));
    if (json_ && escapes_json_) text = replace_all(text, "\"", "\\\"");
    if (escapes_for_shell_)
      text = backslashed(text, [](char c) { return !is_printable(c) || contains(":*?<>|;`$()&!", c); });
    return selection.list(std::move(text));
  }

  Traced keys(const ChangeDetector& detector, const Change* change, std::string_view statuses) const {
    Selection matched;
    Gates gates;
    for (const ChangeFilter& filter : detector.filters) {
      if (filter.name.empty()) continue;
      matched.add(filter.name, select(filter, change, statuses).any());
      gates.push_back(filter.gate());
    }
    return {list(matched), std::move(gates)};
  }

  std::string separator_;
  bool json_;
  bool escapes_json_;
  bool escapes_for_shell_;
  bool quotes_paths_;
  bool splits_renames_;
  bool folders_;
  bool drops_root_;
  bool any_needs_patterns_;
  bool has_any_added_;
  bool has_keys_;
  bool may_have_new_outputs_;
  /// Of the folders that are listed; 0 for no limit.
  long long depth_ = 0;
};

}  // namespace

const KnownInputs changed_files_inputs{
    .modelled =
        "files files_separator files_from_source_file files_from_source_file_separator files_ignore "
        "files_ignore_separator files_ignore_from_source_file files_ignore_from_source_file_separator files_yaml "
        "files_yaml_from_source_file files_yaml_from_source_file_separator files_ignore_yaml "
        "files_ignore_yaml_from_source_file files_ignore_yaml_from_source_file_separator negation_patterns_first sha "
        "base_sha separator json escape_json matrix safe_output quotepath use_rest_api dir_names dir_names_max_depth "
        "dir_names_exclude_current_dir output_renamed_files_as_deleted_and_added",
    .inert =
        "token api_url fetch_depth skip_initial_fetch fetch_additional_submodule_history "
        "fetch_missing_history_max_retries fail_on_initial_diff_error fail_on_submodule_diff_error skip_same_sha "
        "diff_relative write_output_files output_dir use_posix_path_separator include_all_old_new_renamed_files "
        "old_new_separator old_new_files_separator dir_names_include_files_separator recover_deleted_files "
        "recover_deleted_files_to_destination recover_files recover_files_separator recover_files_ignore "
        "recover_files_ignore_separator",
    .at_default =
        "since= until= path= path=. path=./ since_last_remote_commit=false dir_names_include_files= "
        "dir_names_deleted_files_include_only_deleted_dirs=false exclude_submodules=false exclude_symlinks=false "
        "tags_pattern=* tags_ignore_pattern="};

ChangeDetector read_changed_files(ActionInputs& inputs) {
  if (inputs.is_before(36)) inputs.doubt(inputs.step().uses->span, "releases before v36 match files in another way");
  if (!inputs.only_names("base_sha", event_bases)) inputs.doubt_input("base_sha", picks_other_commits);
  if (!inputs.only_names("sha", event_heads)) inputs.doubt_input("sha", picks_other_commits);
  ChangeDetector detector = ChangedFilesPatterns(inputs).read();
  detector.find_output = ChangedFilesOutputs(inputs);
  return detector;
}

}  // namespace willrun
