#include "report/copy_wording.h"

#include <fmt/format.h>

namespace willrun::report {

std::string counted_copies(std::size_t count) { return fmt::format("{} {}", count, count == 1 ? "copy" : "copies"); }

std::vector<Evidence> copy_links(const Mistake& mistake) {
  std::vector<Evidence> links;
  links.reserve(mistake.copies.size());
  for (const Finding* copy : mistake.copies) {
    std::string text = copy->message == mistake.first->message ? "the same" : copy->message;
    if (copy->help != mistake.first->help && !copy->help.empty()) text += "; " + copy->help;
    links.push_back({copy->span, std::move(text)});
  }
  return links;
}

}  // namespace willrun::report
