#include <algorithm>
#include <random>

#include "base/lists.h"
#include "support/catch.h"
#include "views/layout.h"

namespace willrun {
namespace {

constexpr Layout::Point drawn_box{200, 44};

/// Whether the rectangle between two points meets a box, borders included.
bool meets_box(Layout::Point one, Layout::Point other, Layout::Point box) {
  return std::max(one.x, other.x) >= box.x && std::min(one.x, other.x) <= box.x + drawn_box.x &&
         std::max(one.y, other.y) >= box.y && std::min(one.y, other.y) <= box.y + drawn_box.y;
}

/// A curve between columns is level with its ends only, so it reaches their borders nowhere else.
bool touches_box(const Layout::Line& line, Layout::Point box) {
  for (std::size_t index = 1; index < line.points.size(); ++index) {
    const Layout::Point left = line.points[index - 1];
    const Layout::Point right = line.points[index];
    if (meets_box(left, left, box) || meets_box(right, right, box)) return true;
    if (meets_box({left.x + 1, left.y}, {right.x - 1, right.y}, box)) return true;
  }
  return false;
}

int layout_faults(const Layout& layout) {
  int faults = 0;
  const auto is_outside = [&](int x, int y) { return x < 0 || y < 0 || x > layout.size.x || y > layout.size.y; };
  for (std::size_t index = 0; index < layout.boxes.size(); ++index) {
    const Layout::Point box = layout.boxes[index];
    const Layout::Point corner{box.x + drawn_box.x, box.y + drawn_box.y};
    faults += is_outside(box.x, box.y) || is_outside(corner.x, corner.y);
    for (std::size_t other = 0; other < index; ++other) faults += meets_box(box, corner, layout.boxes[other]);
    for (const Layout::Line& line : layout.lines) {
      faults += touches_box(line, box) != (index == line.from || index == line.to);
    }
  }
  for (const Layout::Line& line : layout.lines) {
    for (const Layout::Point point : line.points) faults += is_outside(point.x, point.y);
  }
  return faults;
}

/// Pairs of lines that leave different boxes and run along each other.
int mixed_lanes(const Layout& layout) {
  int pairs = 0;
  for (const Layout::Line& one : layout.lines) {
    for (const Layout::Line& other : layout.lines) {
      if (one.points.size() < 4 || other.points.size() < 4 || one.points[0] == other.points[0]) continue;
      pairs += one.points[1].y == other.points[1].y && one.points[1].x <= other.points[2].x &&
               other.points[1].x <= one.points[2].x;
    }
  }
  return pairs;
}

TEST_CASE("no line of a random graph touches a box that is not its end", "[graph-layout]") {
  const bool with_cycles = GENERATE(false, true);
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed, with_cycles);
    std::mt19937 random(seed);
    const std::size_t count = 1 + random() % 40;
    Edges edges(random() % (3 * count));
    for (auto& [from, to] : edges) {
      from = random() % count;
      to = random() % count;
      if (!with_cycles && from < to) std::swap(from, to);
    }
    const Layout layout = lay_out(count, edges, drawn_box);
    REQUIRE(layout.boxes.size() == count);
    REQUIRE(layout_faults(layout) == 0);
    REQUIRE(mixed_lanes(layout) == 0);

    Edges drawn;
    for (const Layout::Line& line : layout.lines) {
      drawn.emplace_back(line.from, line.to);
      REQUIRE(line.closes_cycle == (layout.boxes[line.from].x > layout.boxes[line.to].x));
      REQUIRE((with_cycles || !line.closes_cycle));
    }
    std::erase_if(edges, [](const auto& edge) { return edge.first == edge.second; });
    sort_unique(edges);
    REQUIRE(drawn == edges);
  }
}

TEST_CASE("a line that skips a column goes round the box there", "[graph-layout]") {
  Layout layout = lay_out(3, {{0, 1}, {0, 2}, {1, 2}}, drawn_box);
  CHECK(layout_faults(layout) == 0);
  Layout::Line& long_line = layout.lines[1];
  REQUIRE(long_line.points.size() == 4);
  long_line.points[1].y = long_line.points[2].y = layout.boxes[1].y;
  CHECK(layout_faults(layout) == 1);
}

TEST_CASE("boxes are ordered so that lines need not cross", "[graph-layout]") {
  // A zigzag, which crosses itself in the order of its numbers.
  const Layout layout = lay_out(7, {{0, 6}, {0, 4}, {1, 3}, {1, 5}, {2, 4}, {2, 5}}, drawn_box);
  for (const Layout::Line& one : layout.lines) {
    for (const Layout::Line& other : layout.lines) {
      if (one.points.front().y < other.points.front().y) CHECK(one.points.back().y <= other.points.back().y);
    }
  }
}

TEST_CASE("a chain is drawn level, above the boxes with no line", "[graph-layout]") {
  const Layout layout = lay_out(4, {{1, 2}, {2, 3}}, drawn_box);
  for (const std::size_t vertex : {1U, 2U, 3U}) CHECK(layout.boxes[vertex].y == 0);
  CHECK(layout.boxes[0].y > drawn_box.y);
  CHECK(lay_out(0, {}, drawn_box).size == Layout::Point{});
}

TEST_CASE("a line has at most four points however many columns it skips", "[graph-layout]") {
  constexpr std::size_t last = 200;
  Edges edges;
  for (std::size_t vertex = 0; vertex < last; ++vertex) append(edges, Edges{{vertex, vertex + 1}, {vertex, last}});
  const Layout layout = lay_out(last + 1, edges, drawn_box);
  CHECK(layout_faults(layout) == 0);
  CHECK(std::ranges::all_of(layout.lines, [](const Layout::Line& line) { return line.points.size() <= 4; }));
}

}  // namespace
}  // namespace willrun
