#pragma once

#include <string>

#include "views/diagram.h"

/// The job graph in the languages of drawing programs. Repository text in it is only ever a label.
namespace willrun::report {

std::string diagram_dot(const Diagram& diagram);
std::string diagram_mermaid(const Diagram& diagram);
/// For the report's page: a JSON array with the layout of each workflow's jobs, as page/graph.js describes it.
std::string diagram_layouts(const Diagram& diagram);

}  // namespace willrun::report
