#include <fmt/format.h>

#include "base/wording.h"
#include "report/groups.h"
#include "report/plan_wording.h"
#include "report/screen.h"
#include "report/text/text.h"

namespace willrun::report {
namespace {

std::string describe_use(const FileUser& user, const FileUsers& asked) {
  std::string what = "it";
  if (asked.file.ends_with('/')) {
    what = user.file_count == 1 ? fmt::format("`{}`", user.example)
                                : fmt::format("{} files, such as `{}`", user.file_count, user.example);
  }
  return fmt::format("{} {}{}", user.kind, what,
                     user.certainty == "certain" ? "" : fmt::format(" ({})", user.certainty));
}

/// The first job stands for the others, which use the file in the same way and have the same verdict.
void show_users(Screen& screen, const FileUsers& asked, const std::vector<const FileUser*>& users) {
  const FileUser& user = *users.front();
  screen.line(2, {{job_name(user.workflow, user.id), Tone::strong},
                  {fmt::format(" {}, and ", describe_use(user, asked))},
                  {start_phrase(user.starts), tone_of(user.starts)}});
  screen.chain(4, user.evidence, {"use: "});
  if (user.starts != Verdict::yes) screen.chain(4, user.why, {"but: "});
  if (!user.labels.empty()) screen.line(4, {{"help: ", Tone::green}, {fmt::format("add {}", the_labels(user.labels))}});
  Strings others;
  for (const FileUser* other : std::span(users).subspan(1)) others.push_back(other->id);
  if (!others.empty()) screen.line(4, {{"likewise "}, {in_prose(others)}});
}

void show_watchers(Screen& screen, const FileUsers& file) {
  for (const auto& group : grouped(file.watchers, [](const Watcher& watcher) { return watcher.entry; })) {
    Strings names;
    for (const Watcher* watcher : group) names.push_back(job_name(watcher->workflow, watcher->id));
    const Span entry = group.front()->entry;
    screen.line(
        2,
        {{in_prose(names), Tone::strong}, {names.size() == 1 ? " watches it" : " watch it"}, {", with no known use"}});
    screen.evidence(4, {entry, fmt::format("lists `{}`", trim(entry.text(), "'\""))});
  }
}

void show_file(Screen& screen, const FileUsers& file, bool all) {
  screen.paragraph();
  if (file.jobs.empty()) return screen.line(0, {{file.file, Tone::strong}, {": no job found that uses it"}});
  const auto started = std::ranges::count(file.jobs, Verdict::yes, &FileUser::starts);
  const auto doubtful = std::ranges::count(file.jobs, Verdict::maybe, &FileUser::starts);
  screen.line(
      0, {{file.file, Tone::strong},
          {fmt::format(": used by {}; a pull request that changes only {} starts {}", counted(file.jobs.size(), "job"),
                       file.file.ends_with('/') ? "the file named" : "this file",
                       started == 0 ? "none" : std::to_string(started))},
          {doubtful == 0 ? "" : fmt::format(" and may start {}", doubtful)}});
  const auto likeness = [&](const FileUser& user) {
    return std::tuple(user.workflow, all ? user.id : "", describe_use(user, file), user.starts, user.labels);
  };
  for (const auto& group : grouped(file.jobs, likeness)) show_users(screen, file, group);
}

}  // namespace

std::string who_text(const std::vector<FileUsers>& files, TextStyle style) {
  Screen screen(style.colour);
  for (const FileUsers& file : files) {
    show_file(screen, file, style.all);
    show_watchers(screen, file);
  }
  return screen.take();
}

}  // namespace willrun::report
