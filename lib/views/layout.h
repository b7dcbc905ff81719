#pragma once

#include <cstddef>
#include <vector>

#include "graph/components.h"

namespace willrun {

/// A drawing of a graph from left to right, in pixels, in which no line touches a box that is not its end.
struct Layout {
  struct Point {
    int x = 0;
    int y = 0;

    bool operator==(const Point&) const = default;
  };

  struct Line {
    std::size_t from = 0;
    std::size_t to = 0;
    /// From left to right, so they start at `to` if the line closes a cycle. Any curve will do between two of them, if
    /// it keeps to the rectangle that they span.
    std::vector<Point> points;
    bool closes_cycle = false;
  };

  Point size;
  Point box_size;
  /// The top left corner for each vertex.
  std::vector<Point> boxes;
  /// One for each distinct edge between two vertices.
  std::vector<Line> lines;
};

/// Boxes stand in columns, right of all that lead to them. Lines that skip columns run in a straight lane between the
/// boxes, which only lines that leave the same box share. Vertices with no edge fill rows below.
Layout lay_out(std::size_t vertex_count, const Edges& edges, Layout::Point box_size);

}  // namespace willrun
