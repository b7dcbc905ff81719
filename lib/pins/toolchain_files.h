#pragma once

#include "base/version.h"
#include "deps/catalog.h"

/// What a project's own files say of the toolchain that builds it.
namespace willrun::pins {

enum class Language : std::uint8_t { go, python, node, rust };

std::string_view title_of(Language language);
/// `go.mod`, `pyproject.toml`...
std::string_view manifest_of(Language language);

/// The version in a request such as `1.25`, `24.x`, `3.15-dev` or `pypy3.11`; nothing for a channel or a range.
std::optional<Version> toolchain_version(std::string_view request);

/// A manifest's `go` line, `requires-python`, `engines.node` or `rust-version`.
struct ToolchainRange {
  Language language = Language::go;
  /// As written.
  std::string text;
  Span span;

  /// Fewer than three numbers stand for any release of that line.
  bool excludes(const Version& version) const;
  /// Whether it names a later version, so that an excluded one is too old rather than too new.
  bool asks_for_newer_than(const Version& version) const;
};

/// That of the nearest manifest at or above a folder.
std::optional<ToolchainRange> toolchain_range(const deps::Catalog& catalog, Language language, std::string_view folder);

/// Where a file that holds only a version, as `.nvmrc` does, has it; nowhere if there is no such file.
Span version_in_file(const Tree& tree, std::string_view file);
/// The channel in the rustup toolchain file that governs a folder. It is empty if the file names none, and nowhere if
/// there is no file.
Span rust_channel(const deps::Catalog& catalog, std::string_view folder);

}  // namespace willrun::pins
