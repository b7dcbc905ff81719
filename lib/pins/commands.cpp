#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "footprint/call.h"
#include "pins/sources.h"

namespace willrun::pins {
namespace {

/// `name@1.2.3`, where the name may have a scope.
std::optional<Pin> pin_after_at_sign(Kind kind, std::string_view word) {
  const std::size_t at = word.rfind('@');
  if (at == word.npos || at == 0 || !is_known(word)) return std::nullopt;
  const auto version = Version::parse(word.substr(at + 1), Scheme::semver);
  if (!version) return std::nullopt;
  return Pin{.kind = kind,
             .name = to_lower(word.substr(0, at)),
             .version = std::string(word.substr(at + 1)),
             .series = version->release.size() < 3};
}

std::optional<Pin> python_pin(std::string_view word, bool conda) {
  if (contains(word, "://")) return word.ends_with(".whl") ? download_pin(word) : std::nullopt;
  // Conda may put a channel first.
  const auto requirement = Requirement::parse(conda ? word.substr(word.rfind(':') + 1) : word);
  if (!requirement || (!conda && !requirement->specifier.starts_with("=="))) return std::nullopt;
  auto pin = requirement->pin();
  if (pin && pin->name == "python") pin->kind = Kind::runtime;
  if (pin) pin->conda = conda;
  return pin;
}

bool has_subcommand(const Strings& words, std::string_view subcommands) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, subcommands); });
}

Strings cargo_crates(const Strings& words) {
  const Call call{.words = words};
  Strings crates = call.operands("--version --vers --root --target --features -F --git --rev --tag --branch --path");
  const auto version = call.option("--version --vers");
  if (version && !crates.empty()) crates.back().append("@").append(without_prefix(*version, "="));
  return crates;
}

}  // namespace

std::optional<Pin> image_pin(std::string_view image) {
  const std::string_view tagged = before(image, '@');
  const std::string_view tag = after(path::name(tagged), ':');
  const auto version = Version::parse(before(tag, '-'));
  // These name a branch or a processor, whatever its version.
  const bool floats = is_listed(before(tag, '-'), "latest main master stable edge nightly dev x86_64 amd64 arm64") &&
                      !nightly_date(tag);
  if (!is_known(tagged) || tag.empty() || floats || contains(tagged, '$')) return std::nullopt;
  const std::string_view name = tagged.substr(0, tagged.size() - tag.size() - 1);
  return Pin{.kind = Kind::image,
             .name = to_lower(without_prefix(without_prefix(name, "docker.io/"), "library/")),
             .version = std::string(tag),
             .series = !version || version->release.size() < 3};
}

std::vector<Pin> pins_in_command(const Strings& words) {
  std::vector<Pin> found;
  const auto add = [&](std::optional<Pin> pin) {
    if (pin) found.push_back(std::move(*pin));
  };
  const std::string_view program = without_suffix(path::name(words.front()), ".exe");
  const bool conda = is_listed(program, "conda mamba micromamba");
  if (conda || program.starts_with("pip") || is_listed(program, "uv uvx poetry")) {
    if (program != "uvx" && !has_subcommand(words, "install add create download wheel run")) return found;
    for (const std::string& word : words) add(python_pin(word, conda));
    for (Pin& pin : found) {
      if (pin.kind == Kind::python && !conda) pin.indexes = indexes_in(words);
    }
  } else if (is_listed(program, "npm npx yarn pnpm bun")) {
    if (program != "npx" && !has_subcommand(words, "install i add dlx exec")) return found;
    for (const std::string& word : words) add(pin_after_at_sign(Kind::npm, word));
  } else if (program == "cargo" && has_subcommand(words, "install binstall")) {
    for (const std::string& crate : cargo_crates(words)) add(pin_after_at_sign(Kind::cargo, crate));
  } else if (is_listed(program, "docker podman") && has(words, "pull")) {
    add(image_pin(words.back()));
  } else {
    for (const std::string_view url : fetched_urls(words)) add(download_pin(url));
  }
  return found;
}

}  // namespace willrun::pins
