// Which Python indexes an installing command asks.
#include "base/command_line.h"
#include "base/lists.h"
#include "base/partial_text.h"
#include "base/regex.h"
#include "pins/sources.h"

namespace willrun::pins {
namespace {

/// An index that a variable or `pip config` sets.
struct IndexSetting {
  std::string address;
  bool replaces_default = false;
  Span span;
};

std::vector<IndexSetting> index_settings(const SourceFile& file) {
  std::vector<IndexSetting> settings;
  const std::string_view text = file.text();
  if (!contains(text, "PIP_") && !contains(text, "UV_") && !contains(text, "config set")) return settings;
  static const Regex setting(
      R"((?m)^[^#\n]*?\b((?:PIP|UV)_(?:INDEX_URL|EXTRA_INDEX_URL|INDEX|DEFAULT_INDEX|FIND_LINKS)|global\.(?:extra-)?index-url)(?:=|:? +)("[^"\n]*"|'[^'\n]*'|[^\s"']+))");
  for (const Regex::Match& match : setting.find_all(text)) {
    const bool replaces = is_listed(match[1], "PIP_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX global.index-url");
    const Span span = Span::of(file, static_cast<std::size_t>(match[1].data() - text.data()), match[1].size());
    for (const std::string_view address : split_words(match[2], " \"'")) {
      const bool known = address.starts_with("http") && !contains(address, '$') && !match[1].ends_with("LINKS");
      settings.push_back({std::string(known ? address : unknown_text), replaces, span});
    }
  }
  return settings;
}

void spell_out_default(Strings& indexes) {
  if (indexes.empty()) indexes.emplace_back(default_index);
}

/// Whether a setting holds for a command that a job runs.
Verdict holds_for(const IndexSetting& setting, Span command, const Job& job, const JobGraph& graph) {
  const bool is_above = setting.span.file == command.file && setting.span.offset < command.end();
  const Workflow* workflow = graph.workflow(setting.span.path());
  if (!workflow) return is_above ? Verdict::yes : Verdict::maybe;
  const Job* owner = job_at(*workflow, setting.span);
  if (!owner) return Verdict::yes;
  if (owner != &job && owner != job_at(*workflow, command))
    return workflow->file == job.span.file || workflow->file == command.file ? Verdict::no : Verdict::maybe;
  for (const Step& step : owner->steps) {
    if (encloses(step.node->span, setting.span))
      return encloses(step.node->span, command) ? Verdict::yes : Verdict::maybe;
  }
  return Verdict::yes;
}

}  // namespace

Strings indexes_in(const Strings& words) {
  Strings indexes;
  if (auto main = last_option_value(words, "--index-url -i --default-index")) indexes.push_back(std::move(*main));
  Strings more = option_values(words, "--extra-index-url --index");
  // An unknown word may be any option.
  if (has_flag(words, "--no-index") || !option_values(words, "--find-links -f").empty() || has(words, unknown_text))
    more.emplace_back(unknown_text);
  if (!more.empty()) spell_out_default(indexes);
  add_all_unique(indexes, more);
  return indexes;
}

Strings indexes_in(const SourceFile& requirements) {
  Strings words{"pip"};
  for (const std::string_view line : split_lines(without_prefix(requirements.text(), byte_order_mark))) {
    if (!line.starts_with('-')) continue;
    for (const std::string_view word : split_words(line)) words.emplace_back(contains(word, '$') ? unknown_text : word);
  }
  return indexes_in(words);
}

void add_indexes(Strings& indexes, Strings more) {
  if (indexes == more) return;
  spell_out_default(indexes);
  spell_out_default(more);
  add_all_unique(indexes, more);
}

void apply_index_options(Strings& indexes, const Strings& options) {
  if (options.empty()) return;
  spell_out_default(indexes);
  if (options.front() != default_index && indexes.front() == default_index) indexes.erase(indexes.begin());
  for (const std::string& index : options) {
    if (index != default_index) add_unique(indexes, index);
  }
}

void add_index_settings(const JobGraph& graph, Inventory& inventory) {
  std::map<const Footprint*, const Job*> jobs;
  for (const JobInput& input : inventory.jobs) jobs.emplace(input.footprint, input.job);
  Memo<const SourceFile*, std::vector<IndexSetting>> in_file;
  Memo<const Footprint*, std::vector<IndexSetting>> in_job;
  const auto settings_of = [&](const Footprint* job) {
    std::vector<const SourceFile*> files{jobs.at(job)->span.file};
    for (const FileUse& use : job->uses) {
      if (use.interpreted) files.push_back(graph.tree().read(use.path));
    }
    std::vector<IndexSetting> settings;
    for (const SourceFile* file : files) {
      if (file) append(settings, in_file.get(file, [&] { return index_settings(*file); }));
    }
    return settings;
  };
  for (Pin& pin : inventory.pins) {
    if (pin.kind != Kind::python || pin.conda) continue;
    std::optional<Strings> asked;
    for (const Footprint* job : pin.jobs) {
      Strings own = pin.indexes;
      for (const IndexSetting& setting : in_job.get(job, [&] { return settings_of(job); })) {
        const Verdict holds = holds_for(setting, pin.use ? pin.use : pin.span, *jobs.at(job), graph);
        if (holds == Verdict::no) continue;
        if (holds == Verdict::yes && setting.replaces_default) {
          // The command's own `--index-url` wins.
          if (own.empty() || own.front() == default_index) apply_index_options(own, {setting.address});
        } else {
          apply_index_options(
              own, {std::string(default_index), holds == Verdict::yes ? setting.address : std::string(unknown_text)});
        }
      }
      add_indexes(asked ? *asked : asked.emplace(own), own);
    }
    if (asked) pin.indexes = std::move(*asked);
  }
}

}  // namespace willrun::pins
