#pragma once

#include "expr/evaluate.h"

namespace willrun {

/// Answers from one object whose members are the contexts, and records what it was asked.
class FixedContext : public expr::Context {
 public:
  explicit FixedContext(expr::Value contexts) : contexts_(std::move(contexts)) {
    for (const auto& member : contexts_.members()) names_.append(to_lower(member.first)).append(" ");
  }

  expr::Vocabulary vocabulary() const { return {.contexts = trim(names_), .status_functions = true}; }

  expr::Value lookup(const expr::Reference& reference) override {
    asked.push_back(reference.key);
    return contexts_.member(reference.path);
  }

  expr::Value call(std::string_view function, std::span<const expr::Value> /*arguments*/) override {
    return expr::Value::boolean(function == "success" || function == "always");
  }

  Strings asked;

 private:
  expr::Value contexts_;
  std::string names_;
};

}  // namespace willrun
