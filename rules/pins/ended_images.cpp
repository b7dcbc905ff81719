#include <fmt/format.h>

#include <set>

#include "base/partial_text.h"
#include "base/path.h"
#include "footprint/tools/dockerfile.h"
#include "pins/images_ended.h"
#include "rules/dormancy.h"
#include "rules/pins/job_rows.h"
#include "rules/pins/pin_checks.h"

namespace willrun::rules {
namespace ended_images {
namespace {

using pins::EndedImage;

/// What is done about packages in one image, from its start on.
struct Sighting {
  EndedImage image;
  rows::Written written;
  bool cured = false;
  /// The first command that asks the mirrors before any cure.
  Span command;

  const Regex& cure() const { return Regex::cached(image.distribution->cures); }
  bool is_settled() const { return cured || command; }
};

struct Stage {
  std::string name;
  std::optional<Sighting> sighting;
  /// The names of those that it starts or copies from.
  Strings sources;
};

void read_in_stage(const docker::Instruction& instruction, Sighting& sighting) {
  // The commands that surely run: each starts the instruction or a line, or follows `&&` or `;`.
  static const Regex command(R"((?:^|&&|;|\n)\s*(?:\w+=\S+\s+)*(?:sudo\s+)?([^&;|\n]+))");
  static const Regex may_hide(R"(\.sh\b|\|\||\bif\s|\bcase\s)");
  const std::string& text = instruction.rest.text();
  sighting.cured = sighting.cure().found_in(text);
  if (sighting.cured || instruction.keyword != "RUN") return;
  for (const Regex::Match& match : command.find_all(text)) {
    const auto offset = static_cast<std::size_t>(match[1].data() - text.data());
    const auto words = split_words(match[1]);
    if (!sighting.image.asks_mirrors(Strings(words.begin(), words.end()))) continue;
    const std::size_t end = offset + match[1].size();
    if (!may_hide.found_in(std::string_view(text).substr(0, end + 2)))
      sighting.command = instruction.rest.locate(offset, trim(match[1]).size());
    break;
  }
  // A script may mend the sources.
  if (!sighting.command && contains(text, ".sh")) sighting.image.has_stock_sources = false;
}

/// `around` is the text of the files that lead to the build, which may set an argument or choose a stage.
std::vector<Stage> read_stages(const SourceFile& file, std::string_view around, Date as_of) {
  static const Regex source(R"(from=([\w.-]+))");
  docker::Variables arguments;
  std::vector<Stage> stages;
  for (const docker::Instruction& each : docker::read_instructions(file)) {
    if (each.words.empty()) continue;
    const std::string& first = each.words.front();
    if (each.keyword == "FROM") {
      const std::string base = docker::substitute(first, arguments);
      Stage stage{.name = each.words.size() > 2 ? to_lower(each.words[2]) : std::to_string(stages.size()),
                  .sources = {to_lower(base)}};
      if (const auto earlier = std::ranges::find(stages, to_lower(base), &Stage::name); earlier != stages.end()) {
        stage.sighting = earlier->sighting;
      } else if (const auto image = pins::ended_image(base, as_of)) {
        stage.sighting = Sighting{*image, {base, each.rest.locate(0, first.size())}};
      }
      stages.push_back(std::move(stage));
    } else if (!stages.empty()) {
      Stage& stage = stages.back();
      const std::string flags = to_lower(join(each.flags, " "));
      for (const Regex::Match& match : source.find_all(flags)) stage.sources.emplace_back(match[1]);
      if (stage.sighting && !stage.sighting->is_settled()) read_in_stage(each, *stage.sighting);
    } else if (each.keyword == "ARG" && contains(first, '=') && !contains(around, before(first, '='))) {
      arguments[std::string(before(first, '='))] = docker::substitute(after(first, '='), arguments);
    }
  }
  return stages;
}

class ImageSearch {
 public:
  explicit ImageSearch(const Analysis& repo) : repo_(repo), rows_(repo) {}

  void search(const JobReach& job) {
    if (!job.may_run) return;
    for (const FileUse& use : job.footprint.uses) {
      if (use.kind != UseKind::executes || use.certainty < Certainty::conditional) continue;
      const std::string name = to_lower(path::name(use.path));
      if (contains(name, "dockerfile") || contains(name, "containerfile")) read_dockerfile(use);
    }
    if (!has_images(*job.job.job)) return;
    bool any = false;
    rows_.visit(job, [&](const rows::Row& row) {
      any = any || container_of(row);
      for (const Field& service : row.job.services.children) {
        if (const auto sighting = sighting_of(row, service)) add(*sighting);
      }
    });
    if (!any) return;
    rows_.follow(
        job, [&](const rows::Row& row) { return container_of(row).has_value(); },
        [&](const rows::Row& row, const auto& steps) { read_container(row, steps); });
  }

  void report(Findings& out) const {
    for (const auto& [title, sightings] : sightings_) {
      const auto dormancy = [&](const Sighting& each) { return dormancy_at(repo_, each.written.span); };
      const Sighting& worst = *std::ranges::max_element(sightings, {}, [&](const Sighting& each) {
        return std::pair(fails(each), fails(each) && !is_dormant(dormancy(each)));
      });
      const auto& [distribution, release, stock] = worst.image;
      Finding& finding = out.emplace_back(Finding{
          .severity = fails(worst) ? Severity::warning : Severity::note,
          .span = worst.written.span,
          .message = fmt::format("the image `{}` is built on {}, which ended on {}{}",
                                 replace_all(worst.written.text, unknown_text, "…"), title, release->ended,
                                 fails(worst) ? "; installing packages from its mirrors fails" : ""),
          .help =
              fmt::format("move to an image of a supported release, or point the package sources at {} (source: {})",
                          distribution->archive, release->source),
          .identity = title});
      for (const Sighting& each : sightings) {
        const std::string_view tagged = before(each.written.text, '@');
        add_unique(finding.subjects, std::string(tagged.substr(0, tagged.find(':', tagged.rfind('/') + 1))));
        add_unique(finding.evidence, Evidence{each.written.span, fmt::format("is built on {}", title)});
        if (each.command) add_unique(finding.evidence, Evidence{each.command, "asks the mirrors for packages"});
      }
      if (fails(worst) && is_dormant(dormancy(worst))) demote(finding, dormancy(worst));
    }
  }

 private:
  static bool fails(const Sighting& each) {
    return each.command && each.image.has_stock_sources && each.image.release->left_mirrors;
  }

  void add(const Sighting& sighting) {
    if (!sighting.cured && seen_.emplace(sighting.written.span, sighting.written.text, sighting.command).second)
      sightings_[sighting.image.title()].push_back(sighting);
  }

  bool has_images(const Job& job) const {
    const Workflow* callee = repo_.graph().callee(job);
    if (!callee) return job.container || job.services;
    return has_images_.get(
        callee, [&] { return std::ranges::any_of(callee->jobs, [&](const Job& inner) { return has_images(inner); }); });
  }

  std::optional<Sighting> sighting_of(const rows::Row& row, const Field& container) const {
    const Field& field = container["image"] ? container["image"] : container;
    if (field.text().empty()) return std::nullopt;
    rows::Written written = rows::written_in(row, field);
    const auto image = pins::ended_image(written.text, repo_.as_of());
    return image ? std::optional(Sighting{*image, std::move(written)}) : std::nullopt;
  }

  std::optional<Sighting> container_of(const rows::Row& row) const { return sighting_of(row, row.job.container); }

  void read_container(const rows::Row& row, const std::vector<rows::RowStep>& steps) {
    auto sighting = container_of(row);
    if (!sighting) return;
    for (const rows::RowStep& step : steps) {
      if (sighting->is_settled()) break;
      sighting->cured = step.mentions(sighting->cure());
      const auto command = std::ranges::find_if(step.commands, [&](const rows::Command& each) {
        return each.certain && !each.enclosed && sighting->image.asks_mirrors(each.words) && each.span &&
               !contains(each.span.file->line_text(each.span.line()), "||");
      });
      if (command != step.commands.end() && !step.may_continue_on_error) sighting->command = command->span;
    }
    add(*sighting);
  }

  void read_dockerfile(const FileUse& use) {
    std::vector<const SourceFile*> files;
    for (const Evidence& link : use.evidence()) {
      if (link.span && link.span.path() != use.path) add_unique(files, link.span.file);
    }
    const SourceFile* file = repo_.tree().read(use.path);
    if (!file || !builds_.emplace(file, files).second) return;
    std::string around;
    for (const SourceFile* each : files) around += each->text();
    const std::vector<Stage> stages = read_stages(*file, around, repo_.as_of());
    if (stages.empty()) return;
    static const Regex target(R"((?:--target[= ]|\starget:)\s*["']?([^\s"']+))");
    std::set<std::string, std::less<>> needed;
    for (const Regex::Match& match : target.find_all(around)) needed.insert(to_lower(match[1]));
    const bool is_computed = std::ranges::any_of(needed, [](const std::string& name) { return contains(name, '$'); });
    if (!is_computed && std::ranges::none_of(stages, [&](const Stage& each) { return needed.contains(each.name); }))
      needed.insert(stages.back().name);
    for (std::size_t index = stages.size(); index-- > 0;) {
      const Stage& stage = stages[index];
      const bool is_built = needed.contains(stage.name);
      if (is_built) needed.insert(stage.sources.begin(), stage.sources.end());
      if (!stage.sighting) continue;
      Sighting sighting = *stage.sighting;
      if (!is_built) sighting.command = {};
      add(sighting);
    }
  }

  const Analysis& repo_;
  rows::JobRows rows_;
  Memo<const Workflow*, bool> has_images_;
  std::set<std::pair<const SourceFile*, std::vector<const SourceFile*>>> builds_;
  std::set<std::tuple<Span, std::string, Span>> seen_;
  /// By release.
  std::map<std::string, std::vector<Sighting>> sightings_;
};

}  // namespace
}  // namespace ended_images

void check_ended_images(const Analysis& repo, Findings& out) {
  ended_images::ImageSearch search(repo);
  for (const JobReach* job : repo.reach().jobs()) search.search(*job);
  search.report(out);
}

}  // namespace willrun::rules
