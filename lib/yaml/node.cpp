#include "yaml/node.h"

namespace willrun::yaml {

const Pair* Node::pair(std::string_view key) const {
  for (const Pair& candidate : pairs) {
    if (candidate.key.text() == key) return &candidate;
  }
  return nullptr;
}

const Node* Node::find(std::string_view key) const {
  const Pair* found = pair(key);
  return found ? &found->value : nullptr;
}

const Node& Node::operator[](std::string_view key) const {
  static const Node absent;
  const Node* found = find(key);
  return found ? *found : absent;
}

std::span<const Node> Node::as_list() const {
  if (is_scalar()) return {this, 1};
  return items;
}

}  // namespace willrun::yaml
