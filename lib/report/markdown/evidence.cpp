#include "report/markdown/evidence.h"

#include <fmt/format.h>

#include "report/markdown/markdown.h"

namespace willrun::report {

std::string place_markdown(Span span) { return markdown_code(fmt::format("{}:{}", span.path(), span.line())); }

std::string link_bullets(const std::vector<Evidence>& chain, std::string_view label) {
  constexpr std::size_t most_links = 8;
  std::string text;
  for (std::size_t index = 0; index < std::min(chain.size(), most_links); ++index) {
    const Evidence& link = chain[index];
    text +=
        fmt::format("  - {}{}: {}\n", label, link.span ? place_markdown(link.span) : "also", markdown_prose(link.text));
  }
  return chain.size() > most_links ? fmt::format("{}  - and {} more\n", text, chain.size() - most_links) : text;
}

}  // namespace willrun::report
