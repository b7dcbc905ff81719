#include "views/layout.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include "base/lists.h"
#include "views/layout_order.h"

namespace willrun {
namespace {

constexpr int column_gap = 80;
constexpr int row_gap = 10;
constexpr int lane_height = 4;
constexpr int part_gap = 24;

/// Edges lead forwards in this order, but for some of those on a cycle.
std::vector<std::size_t> forward_order(std::size_t vertex_count, const Edges& edges) {
  const std::vector<std::size_t> components = strong_components(vertex_count, edges);
  std::vector<std::size_t> order(vertex_count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t vertex) { return components[vertex]; });
  return order;
}

/// The vertices of each connected part in rising order, and the parts by their first vertex.
std::vector<std::vector<std::size_t>> connected_parts(std::size_t vertex_count, const Edges& edges) {
  Edges both_ways = edges;
  for (const auto& [from, to] : edges) both_ways.emplace_back(to, from);
  const std::vector<std::size_t> components = strong_components(vertex_count, both_ways);
  std::vector<std::vector<std::size_t>> parts(vertex_count);
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) parts[components[vertex]].push_back(vertex);
  std::erase_if(parts, [](const auto& part) { return part.empty(); });
  std::ranges::sort(parts);
  return parts;
}

/// A box, or the lane of the long lines that leave one.
struct LayoutItem {
  int height = 0;
  int middle = 0;
  /// The items that touch it in some column.
  std::vector<std::size_t> above;
  std::vector<std::size_t> below;
  std::vector<std::size_t> linked;
};

/// Gives the items of ordered columns their heights on the page, with linked ones about level and the top at zero.
class ItemStack {
 public:
  ItemStack(std::vector<LayoutItem>& items, const std::vector<LayoutColumn>& columns) : items_(items) {
    Edges stacked;
    for (const LayoutColumn& column : columns) {
      for (std::size_t row = 1; row < column.items.size(); ++row) {
        stacked.emplace_back(column.items[row - 1], column.items[row]);
      }
      for (const auto& [left, right] : column.links) {
        if (left == right) continue;
        items_[left].linked.push_back(right);
        items_[right].linked.push_back(left);
      }
    }
    sort_unique(stacked);
    for (const auto& [upper, lower] : stacked) {
      items_[upper].below.push_back(lower);
      items_[lower].above.push_back(upper);
    }
    // Lanes do not cross each other, so there is no cycle.
    downwards_ = forward_order(items_.size(), stacked);
  }

  void settle() {
    constexpr int rounds = 16;
    for (int round = 0; round < rounds; ++round) spread();
    for (int round = 0; round < rounds; ++round) {
      for (const std::size_t item : downwards_) straighten(item);
      std::ranges::reverse(downwards_);
    }
    const auto top_of = [](const LayoutItem& item) { return item.middle - item.height / 2; };
    const int top = top_of(*std::ranges::min_element(items_, {}, top_of));
    for (LayoutItem& item : items_) item.middle -= top;
  }

 private:
  int distance(std::size_t one, std::size_t other) const {
    return (items_[one].height + items_[other].height) / 2 + row_gap;
  }

  /// Each item wants to be level with those linked to it. Pushing those in the way down makes room, and so does
  /// pushing them up; the mean of both makes room with no bias.
  void spread() {
    std::vector<int> down;
    down.reserve(items_.size());
    for (const LayoutItem& item : items_) {
      double sum = item.middle;
      for (const std::size_t other : item.linked) sum += items_[other].middle;
      down.push_back(static_cast<int>(sum / static_cast<double>(item.linked.size() + 1)));
    }
    std::vector<int> up = down;
    for (const std::size_t item : downwards_) {
      for (const std::size_t upper : items_[item].above) {
        down[item] = std::max(down[item], down[upper] + distance(item, upper));
      }
    }
    for (const std::size_t item : std::views::reverse(downwards_)) {
      for (const std::size_t lower : items_[item].below)
        up[item] = std::min(up[item], up[lower] - distance(item, lower));
    }
    for (std::size_t item = 0; item < items_.size(); ++item) items_[item].middle = std::midpoint(up[item], down[item]);
  }

  /// Levels an item with the median of those linked to it, as far as it can go without moving another.
  void straighten(std::size_t index) {
    LayoutItem& item = items_[index];
    std::ranges::sort(item.linked, {}, [&](std::size_t other) { return items_[other].middle; });
    item.middle = items_[item.linked[(item.linked.size() - 1) / 2]].middle;
    for (const std::size_t upper : item.above) {
      item.middle = std::max(item.middle, items_[upper].middle + distance(index, upper));
    }
    for (const std::size_t lower : item.below) {
      item.middle = std::min(item.middle, items_[lower].middle - distance(index, lower));
    }
  }

  std::vector<LayoutItem>& items_;
  std::vector<std::size_t> downwards_;
};

class LayeredDrawing {
 public:
  LayeredDrawing(std::size_t vertex_count, Edges edges, Layout::Point box_size)
      : layout_{.box_size = box_size, .boxes = std::vector<Layout::Point>(vertex_count)},
        edges_(std::move(edges)),
        vertices_(vertex_count) {
    std::erase_if(edges_, [](const auto& edge) { return edge.first == edge.second; });
    sort_unique(edges_);
  }

  Layout draw() && {
    assign_columns();
    std::vector<std::size_t> loners;
    for (const auto& part : connected_parts(vertices_.size(), edges_)) {
      if (part.size() == 1) {
        loners.push_back(part.front());
      } else {
        place_part(part);
      }
    }
    place_in_rows(loners);
    for (const auto& [from, to] : edges_) layout_.lines.push_back(route(from, to));
    return std::move(layout_);
  }

 private:
  struct Vertex {
    std::size_t column = 0;
    /// Those on its right that a line joins it to.
    std::vector<std::size_t> next;
    int lane_y = 0;
  };

  int left_of(std::size_t column) const { return static_cast<int>(column) * (layout_.box_size.x + column_gap); }
  int free_top() const { return layout_.size.y == 0 ? 0 : layout_.size.y + part_gap; }

  void place_box(std::size_t vertex, std::size_t column, int top) {
    layout_.boxes[vertex] = {left_of(column), top};
    layout_.size = {std::max(layout_.size.x, left_of(column) + layout_.box_size.x),
                    std::max(layout_.size.y, top + layout_.box_size.y)};
  }

  void assign_columns() {
    const std::vector<std::size_t> order = forward_order(vertices_.size(), edges_);
    std::vector<std::size_t> ranks(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
    for (auto [left, right] : edges_) {
      if (ranks[left] > ranks[right]) std::swap(left, right);
      vertices_[left].next.push_back(right);
    }
    for (const std::size_t vertex : order) {
      for (const std::size_t next : vertices_[vertex].next) {
        vertices_[next].column = std::max(vertices_[next].column, vertices_[vertex].column + 1);
      }
    }
  }

  /// The part's boxes are the first items, in its order, and lanes follow.
  void place_part(const std::vector<std::size_t>& part) {
    std::vector<LayoutItem> items(part.size(), {.height = layout_.box_size.y});
    std::vector<LayoutColumn> columns(part.size());
    std::map<std::size_t, std::size_t> lanes;
    for (std::size_t box = 0; box < part.size(); ++box) {
      const Vertex& vertex = vertices_[part[box]];
      const std::size_t lane = items.size();
      const auto item_before = [&](std::size_t column) { return column == vertex.column + 1 ? box : lane; };
      columns[vertex.column].items.push_back(box);
      std::size_t farthest = 0;
      for (const std::size_t next : vertex.next) {
        const std::size_t column = vertices_[next].column;
        columns[column].links.emplace_back(item_before(column), std::ranges::lower_bound(part, next) - part.begin());
        farthest = std::max(farthest, column);
      }
      if (farthest <= vertex.column + 1) continue;
      items.push_back({.height = lane_height});
      lanes[part[box]] = lane;
      for (std::size_t column = vertex.column + 1; column < farthest; ++column) {
        columns[column].items.push_back(lane);
        columns[column].links.emplace_back(item_before(column), lane);
      }
    }
    std::erase_if(columns, [](const LayoutColumn& column) { return column.items.empty(); });
    lessen_crossings(columns, items.size());
    ItemStack(items, columns).settle();

    const int top = free_top();
    for (std::size_t box = 0; box < part.size(); ++box) {
      place_box(part[box], vertices_[part[box]].column, top + items[box].middle - layout_.box_size.y / 2);
    }
    for (const auto& [vertex, lane] : lanes) {
      vertices_[vertex].lane_y = top + items[lane].middle;
      layout_.size.y = std::max(layout_.size.y, vertices_[vertex].lane_y + lane_height / 2);
    }
  }

  void place_in_rows(const std::vector<std::size_t>& loners) {
    constexpr std::size_t per_row = 3;
    const int top = free_top();
    for (std::size_t index = 0; index < loners.size(); ++index) {
      const int row = static_cast<int>(index / per_row);
      place_box(loners[index], index % per_row, top + row * (layout_.box_size.y + row_gap));
    }
  }

  Layout::Line route(std::size_t from, std::size_t to) const {
    Layout::Line line{.from = from, .to = to, .closes_cycle = vertices_[from].column > vertices_[to].column};
    if (line.closes_cycle) std::swap(from, to);
    const auto [width, height] = layout_.box_size;
    const Layout::Point start{layout_.boxes[from].x + width, layout_.boxes[from].y + height / 2};
    const Layout::Point end{layout_.boxes[to].x, layout_.boxes[to].y + height / 2};
    const int lane_y = vertices_[from].lane_y;
    line.points = {start, end};
    if (end.x - start.x > column_gap) {
      line.points = {start, {start.x + column_gap, lane_y}, {end.x - column_gap, lane_y}, end};
    }
    return line;
  }

  Layout layout_;
  Edges edges_;
  std::vector<Vertex> vertices_;
};

}  // namespace

Layout lay_out(std::size_t vertex_count, const Edges& edges, Layout::Point box_size) {
  return LayeredDrawing(vertex_count, edges, box_size).draw();
}

}  // namespace willrun
