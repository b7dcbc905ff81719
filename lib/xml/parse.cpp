#include "xml/parse.h"

#include <fmt/format.h>

#include <pugixml.hpp>

#include "base/limits.h"

namespace willrun::xml {
namespace {

Element convert(const SourceFile& file, pugi::xml_node node, int depth, Problems& problems) {
  Element element{.name = node.name()};
  element.span = Span::of(file, static_cast<std::size_t>(node.offset_debug()), element.name.size());
  if (depth > limits::yaml_depth) {
    problems.push_back(
        {element.span, fmt::format("the file is not read, since it is nested more than {} deep", limits::yaml_depth)});
  }
  for (const pugi::xml_attribute attribute : node.attributes())
    element.attributes.emplace_back(attribute.name(), attribute.value());
  for (pugi::xml_node child = node.first_child(); !child.empty() && problems.empty(); child = child.next_sibling()) {
    if (child.type() == pugi::node_element) {
      element.children.push_back(convert(file, child, depth + 1, problems));
    } else {
      element.text += child.value();
    }
  }
  element.text = std::string(trim(element.text));
  return element;
}

}  // namespace

const Element& Element::operator[](std::string_view child) const {
  static const Element absent;
  const auto found = std::ranges::find(children, child, &Element::name);
  return found == children.end() ? absent : *found;
}

std::string_view Element::attribute(std::string_view key) const {
  const auto found = std::ranges::find_if(attributes, [&](const auto& each) { return each.first == key; });
  return found == attributes.end() ? std::string_view() : found->second;
}

Document parse(const SourceFile& file) {
  const std::string& text = file.text();
  const auto refusal = [&](std::string message, std::size_t offset = 0) {
    return Document{.problems = {{Span::of(file, std::min(offset, text.size())), std::move(message)}}};
  };
  if (!file.problem().empty()) return refusal(file.problem());
  if (contains(text, '\0')) return refusal("the file is not UTF-8 text; it may be UTF-16");
  if (static_cast<std::size_t>(std::ranges::count(text, '<')) > limits::yaml_nodes)
    return refusal(fmt::format("the file is not read, since it has more than {} tags", limits::yaml_nodes));
  pugi::xml_document parsed;
  // Converting from another encoding would move the offsets.
  const auto result = parsed.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    return refusal("the file is not valid XML: " + to_lower(result.description()),
                   static_cast<std::size_t>(result.offset));
  }
  Document document;
  Element root = convert(file, parsed.document_element(), 0, document.problems);
  if (document.problems.empty()) document.root = std::move(root);
  return document;
}

}  // namespace willrun::xml
