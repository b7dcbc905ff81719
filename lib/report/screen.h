#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "base/finding.h"
#include "base/verdict.h"

namespace willrun::report {

enum class Tone : std::uint8_t { plain, strong, faint, red, yellow, green, cyan };

Tone tone_of(Severity severity);
Tone tone_of(Verdict verdict);

/// A run of text in one tone.
struct Phrase {
  std::string_view text;
  Tone tone = Tone::plain;
};

/// Text for a terminal. Everything that is added passes through `printable`, so no caller can forget to.
class Screen {
 public:
  explicit Screen(bool colour) : colour_(colour) {}

  void line(std::size_t indent, std::initializer_list<Phrase> phrases);
  /// `label file:line: text`
  void evidence(std::size_t indent, const Evidence& link, Phrase label = {});
  /// The label stands on the first line, and the others line up after it.
  void chain(std::size_t indent, std::span<const Evidence> links, Phrase label = {});
  /// A blank line, unless this is the top or there is one already.
  void paragraph();

  std::string take() { return std::move(text_); }

 private:
  bool colour_ = false;
  std::string text_;
};

/// `ci.yml:test`, as `plan --why` takes it.
std::string job_name(std::string_view workflow, std::string_view id);

/// "the label `a`", "the labels `a` and `b`".
std::string the_labels(const Strings& labels);

}  // namespace willrun::report
