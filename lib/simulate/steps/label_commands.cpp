#include "simulate/steps/label_commands.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "shell/run/options.h"
#include "simulate/event.h"
#include "simulate/steps/jq_query.h"

namespace willrun {

std::string LabelListing::print(const expr::Value& labels) const {
  using expr::Value;
  if (labels.kind() != Value::Kind::array || !labels.is_known()) return std::string(unknown_text);
  Value::Array items;
  items.reserve(labels.items().size());
  // The unknown `id` stands for all other members, and keeps a search of the raw text undecided.
  for (const Value& label : labels.items()) {
    items.push_back(Value::object({{"id", Value::string(std::string(unknown_text))}, {"name", label.member("name")}}));
  }
  Value answer = Value::array(std::move(items));
  if (in_object) answer = Value::object({{"labels", answer}});
  return query ? gh_query_output(*query, answer) : compact_json(answer) + "\n";
}

std::optional<LabelListing> label_listing(const Strings& words, const std::string& repository) {
  if (words.front() != "gh") return std::nullopt;
  const auto options =
      shell::read_options(std::span(words).subspan(1), "J:q:R:P", true, "json=J jq=q repo=R paginate=P");
  if (!options || (options->has('R') && !equal_ignoring_case(*options->value('R'), repository))) return std::nullopt;
  LabelListing listing;
  if (options->has('q')) listing.query = *options->value('q');
  const auto is_command = [&, command = join(options->operands, " ")](const std::string& text) {
    return equal_ignoring_case(replace_all(replace_all(command, "api /", "api "), "{owner}/{repo}", repository), text);
  };
  if (is_command(fmt::format("api repos/{}/issues/{}/labels", repository, Event::number))) {
    listing.in_object = false;
    return listing;
  }
  const bool views = is_command(fmt::format("pr view {}", Event::number)) ||
                     is_command(fmt::format("pr view https://github.com/{}/pull/{}", repository, Event::number));
  // Other fields would be missing from the printed text, but a query that asks for one is unknown.
  const std::string fields = options->has('J') ? *options->value('J') : "";
  if (views && (fields == "labels" || (listing.query && has(split(fields, ','), "labels")))) return listing;
  const bool gets_pull = is_command(fmt::format("api repos/{}/pulls/{}", repository, Event::number));
  return gets_pull && listing.query ? std::optional(listing) : std::nullopt;
}

}  // namespace willrun
