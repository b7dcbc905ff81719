#pragma once

#include "base/source_file.h"
#include "report/screen.h"

namespace willrun::report {

/// The first lines of a span, numbered, with a caret under its start. A wide line is cut down to the part around it.
void show_snippet(Screen& screen, Span span, Tone tone);

}  // namespace willrun::report
