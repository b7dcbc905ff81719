#include "report/data/json.h"

#include <nlohmann/json.hpp>

#include "base/lists.h"
#include "base/numbering.h"
#include "base/partial_text.h"
#include "report/copy_wording.h"
#include "report/data/checks_json.h"
#include "report/data/cost_json.h"
#include "report/data/drawing.h"
#include "report/history_wording.h"
#include "report/text/snippet.h"

namespace willrun::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int json_schema = 1;

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json text_json(std::string_view text) { return replace_all(text, unknown_text, "…"); }

Json texts_json(const Strings& texts) { return array_of(texts, text_json); }

Json evidence_json(const std::vector<Evidence>& chain) {
  return array_of(chain, [](const Evidence& link) {
    return Json{{"file", link.span.path()}, {"line", link.span.line()}, {"text", text_json(link.text)}};
  });
}

Json table_json(const Table& table) {
  return {{"rows", array_of(table.rows, texts_json)},
          {"marked_row", table.marked_row ? Json(*table.marked_row) : Json()}};
}

Json replay_json(const Replay& replay) {
  const auto commit_json = [](const Commit& commit) {
    return Json{{"commit", commit.name}, {"date", commit.date}, {"subject", commit.subject}};
  };
  return {{"commits", replay.commits},
          {"changed", replay.changed},
          {"missed", replay.missed},
          {"undecided", replay.undecided},
          {"examples", array_of(replay.examples, commit_json)}};
}

Json demotion_json(const Demotion& demotion) {
  return {{"subject", text_json(demotion.subject)},
          {"name", demotion.reason},
          {"kind", demotion.kind == Demotion::Kind::doubt ? "doubt" : "cost"}};
}

Json finding_json(const Finding& finding) {
  const Position position = finding.span.position();
  Json object{{"rule", finding.rule},
              {"severity", name_of(finding.severity)},
              {"confidence", finding.is_confident() ? "high" : "low"},
              {"file", finding.span.path()},
              {"line", position.line},
              {"column", position.column},
              {"message", text_json(finding.message)},
              {"help", text_json(finding.help)},
              {"subjects", texts_json(finding.subjects)},
              {"evidence", evidence_json(finding.evidence)},
              {"fingerprint", fingerprint(finding)}};
  if (!finding.demotions.empty()) object["reasons"] = array_of(finding.demotions, demotion_json);
  if (!finding.table.rows.empty()) object["table"] = table_json(finding.table);
  if (finding.replay) object["history"] = replay_json(*finding.replay);
  return object;
}

/// A record for each place, since programs look findings up by file and line.
Json findings_json(const Audit& audit) {
  Json records = array_of(audit.findings, finding_json);
  const auto record_of = [&](const Finding* finding) -> Json& {
    return records[static_cast<std::size_t>(finding - audit.findings.data())];
  };
  std::size_t rank = 0;
  for (const Mistake& mistake : audit.mistakes()) {
    record_of(mistake.first)["rank"] = ++rank;
    const std::string original = fingerprint(*mistake.first);
    for (const Finding* copy : mistake.copies) {
      record_of(copy)["rank"] = rank;
      record_of(copy)["copy_of"] = original;
    }
  }
  return records;
}

Json job_json(const JobPlan& job) {
  return {{"id", job.id},
          {"runs", name_of(job.runs)},
          {"why", evidence_json(job.why)},
          {"unknowns", texts_json(job.unknowns)},
          {"checks", texts_json(job.checks)},
          {"jobs", array_of(job.jobs, job_json)}};
}

Json workflow_json(const WorkflowPlan& workflow) {
  return {{"file", workflow.file},
          {"name", text_json(workflow.name)},
          {"starts", name_of(workflow.starts)},
          {"why", evidence_json(workflow.why)},
          {"jobs", array_of(workflow.jobs, job_json)}};
}

Json gap_job_json(const GapJob& job) {
  return {{"workflow", job.workflow}, {"id", job.id}, {"use", evidence_json(job.use)}, {"why", evidence_json(job.why)}};
}

Json gap_json(const ChangeGap& gap) {
  return {{"file", gap.file},
          {"jobs", array_of(*gap.jobs, gap_job_json)},
          {"labels", texts_json(gap.labels)},
          {"lines", gap.lines}};
}

Json shift_json(const FileShift& shift) {
  return {{"workflow", shift.workflow},
          {"id", shift.id},
          {"event", shift.on_push ? "push" : "pull_request"},
          {"gained", texts_json(shift.gained)},
          {"lost", texts_json(shift.lost)}};
}

Json user_json(const FileUser& user) {
  return {{"workflow", user.workflow},
          {"id", user.id},
          {"kind", user.kind},
          {"certainty", user.certainty},
          {"evidence", evidence_json(user.evidence)},
          {"starts", name_of(user.starts)},
          {"why", evidence_json(user.why)},
          {"labels", texts_json(user.labels)}};
}

Json file_users_json(const FileUsers& users) {
  Json jobs = array_of(users.jobs, user_json);
  for (std::size_t index = 0; index < jobs.size() && users.file.ends_with('/'); ++index) {
    jobs[index]["file_count"] = users.jobs[index].file_count;
    jobs[index]["example"] = users.jobs[index].example;
  }
  const auto watcher_json = [](const Watcher& watcher) {
    return Json{{"workflow", watcher.workflow}, {"id", watcher.id}};
  };
  return {{"file", users.file}, {"jobs", jobs}, {"watchers", array_of(users.watchers, watcher_json)}};
}

Json drawn_workflows_json(const Diagram& diagram) {
  const auto file_of = [&](std::size_t index) { return diagram.workflows[index].file; };
  return array_of(diagram.workflows, [&](const Diagram::Workflow& workflow) {
    const auto drawn_job_json = [&](const Diagram::Job& job) {
      Json object{{"id", job.id},
                  {"name", job.name},
                  {"line", job.line},
                  {"needs", array_of(job.needs, [&](std::size_t need) { return workflow.jobs[need].id; })}};
      if (job.calls) object["calls"] = file_of(*job.calls);
      if (!job.calls_unread.empty()) object["calls_unread"] = job.calls_unread;
      if (job.runs) object["runs"] = name_of(*job.runs);
      return object;
    };
    Json object{{"file", workflow.file},
                {"name", workflow.name},
                {"events", workflow.events},
                {"runnable", workflow.runnable},
                {"follows", array_of(workflow.follows, file_of)}};
    if (workflow.starts) object["starts"] = name_of(*workflow.starts);
    object["jobs"] = array_of(workflow.jobs, drawn_job_json);
    return object;
  });
}

/// The page's tables repeat the same few places many times over, so they refer to them by number.
Json place_numbers(const std::vector<Evidence>& chain, Numbering<Evidence>& places) {
  return array_of(chain, [&](const Evidence& link) { return places.of(link); });
}

Json event_row_json(const EventTable::Row& row, Numbering<Evidence>& places) {
  const auto cell_json = [&](const EventTable::Cell& cell) {
    return Json{{"starts", name_of(cell.starts)}, {"why", place_numbers(cell.why, places)}};
  };
  const auto label_json = [&](const auto& label) {
    return Json{{"label", text_json(label.first)}, {"cell", cell_json(label.second)}};
  };
  return {{"workflow", row.workflow},
          {"id", row.id},
          {"cells", array_of(row.cells, cell_json)},
          {"labels", array_of(row.labels, label_json)}};
}

/// So are paths and other texts.
using TextNumbers = Numbering<std::string>;

Json path_index_json(const PathIndex& index, Numbering<Evidence>& places, TextNumbers& texts) {
  const auto file_json = [&](const PathIndex::File& file) {
    const std::size_t name = file.path.rfind('/') + 1;
    return Json::array(
        {texts.of(std::string(file.path.substr(0, name))), file.path.substr(name), file.effect, file.use_set});
  };
  const auto effect_json = [](const PathIndex::Effect& effect) {
    std::string initials;
    for (const Verdict verdict : effect.starts) initials += name_of(verdict).front();
    return Json{{"starts", initials}, {"labels", texts_json(effect.labels)}};
  };
  // Jobs that run the same script differ only in the first link of their evidence.
  Numbering<Json> ways;
  const auto use_json = [&](const PathIndex::Use& use) {
    Json chain = place_numbers(use.evidence, places);
    Json record = Json::array({use.job, 0});
    if (!chain.empty()) {
      record.push_back(chain.front());
      chain.erase(0);
    }
    record[1] = ways.of(Json::array({texts.of(std::string(use.kind)), texts.of(std::string(use.certainty)), chain}));
    return record;
  };
  Json object{{"files", array_of(index.files, file_json)},
              {"links", array_of(index.links,
                                 [](auto& link) {
                                   return Json::array({link.first, link.second});
                                 })},
              {"effects", array_of(index.effects, effect_json)},
              {"use_sets", index.use_sets},
              {"uses", array_of(index.uses, use_json)}};
  object["ways"] = ways.values();
  return object;
}

/// A row for each version, with old nightlies and what has been retired first.
Json pin_rows_json(const PinList& list, Numbering<Evidence>& places) {
  std::vector<std::pair<const PinnedThing*, const PinnedVersion*>> rows;
  for (const PinnedThing& thing : list) {
    for (const PinnedVersion& version : thing.versions) rows.emplace_back(&thing, &version);
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& row) { return std::pair(row.second->age_days, !row.second->fate.empty()); });
  return array_of(rows, [&](const auto& row) {
    const PinnedVersion& version = *row.second;
    const auto place_json = [&](const PinPlace& place) { return places.of({place.span, place.text}); };
    return Json{{"kind", trim(std::string(row.first->ecosystem).append(" ").append(row.first->kind))},
                {"name", text_json(row.first->name)},
                {"version", text_json(version.version)},
                {"age_days", version.age_days ? Json(*version.age_days) : Json()},
                {"fate", version.fate},
                {"places", array_of(version.places, place_json)}};
  });
}

Json family_json(const FamilyOverview& family) {
  return {{"name", text_json(family.name)}, {"bond", text_json(family.bond)}, {"table", table_json(family.table)}};
}

Json page_finding_json(const Mistake& mistake) {
  const Finding& finding = *mistake.first;
  Json object = finding_json(finding);
  object["copies"] = evidence_json(copy_links(mistake));
  for (std::size_t index = 0; index < mistake.copies.size(); ++index) {
    const Finding& copy = *mistake.copies[index];
    object["copies"][index]["evidence"] = evidence_json(copy.evidence);
    object["copies"][index]["missed"] = copy.replay ? copy.replay->missed : 0;
  }
  object["source"] = array_of(lines_around(finding.span), [](const MarkedLine& line) {
    return Json{{"line", line.number}, {"lead", line.lead}, {"marked", line.marked}, {"rest", line.rest}};
  });
  if (finding.replay) object["history"]["summary"] = describe_replay(*finding.replay);
  for (const char* key : {"subjects", "reasons", "fingerprint"}) object.erase(key);
  // The lists that its wording may have cut short.
  std::vector<Strings> lists{finding.subjects, {}};
  for (const ReplayTarget& target : finding.replay_targets) {
    add_unique(lists[1], target.job);
    if (std::ranges::find(lists, target.files) == lists.end()) lists.push_back(target.files);
  }
  object["lists"] = array_of(lists, texts_json);
  return object;
}

void number_lists(Json& findings, TextNumbers& texts) {
  for (Json& finding : findings) {
    for (Json& list : finding["lists"]) {
      for (Json& item : list) item = texts.of(item.get<std::string>());
    }
  }
}

std::string dumped(const Json& document, int indent = 2) {
  // Only ASCII output escapes the control characters above U+007E, which a terminal would obey.
  return document.dump(indent, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string check_json(const Audit& audit) {
  Json document{{"schema", json_schema},
                {"as_of", audit.as_of.text()},
                {"findings", findings_json(audit)},
                {"unknowns", evidence_json(audit.unknowns)}};
  if (const auto& history = audit.history) {
    document["history"] = {{"asked", history->asked}, {"commits", history->commits}, {"shallow", history->shallow}};
  }
  return dumped(document);
}

std::string plan_json(const Plan& plan) {
  return dumped({{"schema", json_schema},
                 {"labels", texts_json(plan.labels)},
                 {"workflows", array_of(plan.workflows, workflow_json)},
                 {"invalid", array_of(plan.invalid, [](const Evidence& reason) { return reason.span.path(); })},
                 {"gaps", array_of(plan.gaps, gap_json)},
                 {"hints", array_of(plan.hints, gap_json)},
                 {"shifts", array_of(plan.shifts, shift_json)}});
}

std::string who_json(const std::vector<FileUsers>& files) {
  return dumped({{"schema", json_schema}, {"files", array_of(files, file_users_json)}});
}

std::string diagram_json(const Diagram& diagram) {
  return dumped({{"schema", json_schema}, {"workflows", drawn_workflows_json(diagram)}});
}

std::string page_json(const Audit& audit, const Overview& overview) {
  Numbering<Evidence> places;
  TextNumbers texts;
  Json page{{"repository", overview.repository},
            {"as_of", audit.as_of.text()},
            {"history", audit.history ? describe_extent(*audit.history) : ""}};
  page["findings"] = array_of(audit.mistakes(), page_finding_json);
  page["unknowns"] = evidence_json(audit.unknowns);
  page["workflows"] = drawn_workflows_json(overview.diagram);
  page["layouts"] = Json::parse(diagram_layouts(overview.diagram));
  page["events"] = overview.events.events;
  page["jobs"] = array_of(overview.events.rows, [&](const auto& row) { return event_row_json(row, places); });
  page["paths"] = path_index_json(overview.paths, places, texts);
  page["families"] = array_of(overview.families, family_json);
  page["pins"] = pin_rows_json(overview.pins, places);
  page["checks"] = Json::parse(checks_json(overview.checks));
  page["cost"] = overview.cost ? Json::parse(cost_json(*overview.cost)) : Json();
  page["no_cost"] = overview.why_no_cost;
  page["places"] = array_of(places.values(), [&](const Evidence& place) {
    return Json::array({texts.of(std::string(place.span.path())), place.span.line(), texts.of(place.text)});
  });
  number_lists(page["findings"], texts);
  page["texts"] = texts_json(texts.values());
  return dumped(page, -1);
}

}  // namespace willrun::report
