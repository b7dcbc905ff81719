#pragma once

#include <optional>

#include "base/finding.h"
#include "yaml/node.h"

/// Small edits to lists of strings that keep everything around them: comments, quoting, anchors and line ends.
/// Each gives nothing when the list is written in a way that leaves the right edit in doubt.
namespace willrun::yaml {

/// `list` is a sequence, or a `|` scalar with an entry on each line.
std::optional<Edit> append_entries(const Node& list, const Strings& entries);
/// Replaces the sequence item at `item` with one or more entries.
std::optional<Edit> replace_entry(const Node& list, Span item, const Strings& entries);

/// The whole file, with items added to the list under a top-level key, which is made if it is absent. An item is its
/// lines, without the dash.
std::optional<std::string> with_items(const SourceFile& file, std::string_view key, const std::vector<Strings>& items);

/// A scalar that reads back as `text`, in a flow list too.
std::string as_scalar(std::string_view text);

}  // namespace willrun::yaml
