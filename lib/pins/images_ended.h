#pragma once

#include "base/date.h"
#include "base/text.h"
#include "pins/retirement_tables.h"

/// Images of distributions that have ended, and what it takes to install packages in them.
namespace willrun::pins {

struct EndedImage {
  const tables::Distribution* distribution = nullptr;
  const tables::EndedRelease* release = nullptr;
  /// Whether its publisher leaves the package sources as the distribution shipped them. Another may have mended them.
  bool has_stock_sources = false;

  /// "Debian 10 (buster)"
  std::string title() const;
  /// Whether a command fetches from the distribution's mirrors.
  bool asks_mirrors(const Strings& words) const;
};

/// Knows a release by the image's name and tag, as in `debian:10`, or by a part of the tag, as in `3.8-slim-buster`.
std::optional<EndedImage> ended_image(std::string_view image, Date as_of);

}  // namespace willrun::pins
