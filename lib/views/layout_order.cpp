#include "views/layout_order.h"

#include <algorithm>
#include <iterator>
#include <limits>

namespace willrun {
namespace {

/// The barycentre method: column after column, each item moves to the mean row of its neighbours in the last one.
class ColumnSorter {
 public:
  ColumnSorter(std::vector<LayoutColumn>& columns, std::size_t item_count)
      : columns_(columns), rows_(item_count), pulls_(item_count) {}

  void sweep(bool rightwards, bool flips_ties) {
    for (std::size_t step = 1; step < columns_.size(); ++step) {
      const std::size_t right = rightwards ? step : columns_.size() - step;
      number_rows(columns_[rightwards ? right - 1 : right]);
      sort_column(columns_[rightwards ? right : right - 1].items, columns_[right].links, rightwards, flips_ties);
    }
  }

  std::size_t crossings() {
    std::size_t count = 0;
    for (std::size_t right = 1; right < columns_.size(); ++right) {
      Edges links = columns_[right].links;
      number_rows(columns_[right - 1]);
      for (auto& link : links) link.first = rows_[link.first];
      number_rows(columns_[right]);
      for (auto& link : links) link.second = rows_[link.second];
      std::ranges::sort(links);
      // A link crosses those that start above it and end below it.
      std::vector<std::size_t> ends;
      for (const auto& link : links) {
        const auto below = std::ranges::upper_bound(ends, link.second);
        count += static_cast<std::size_t>(ends.end() - below);
        ends.insert(below, link.second);
      }
    }
    return count;
  }

 private:
  struct Pull {
    double sum = 0;
    int links = 0;
    bool is_lane = false;
  };

  void number_rows(const LayoutColumn& column) {
    for (std::size_t row = 0; row < column.items.size(); ++row) rows_[column.items[row]] = row;
  }

  void sort_column(std::vector<std::size_t>& items, const Edges& links, bool rightwards, bool flips_ties) {
    for (const std::size_t item : items) pulls_[item] = {};
    for (auto [fixed, moving] : links) {
      if (!rightwards) std::swap(fixed, moving);
      Pull& pull = pulls_[moving];
      // A lane follows only itself, so lanes keep their order.
      if (pull.is_lane) continue;
      if (fixed == moving) pull = {.is_lane = true};
      pull.sum += static_cast<double>(rows_[fixed]);
      ++pull.links;
    }
    // An item with no neighbour on that side keeps its row.
    const auto is_pulled = [&](std::size_t item) { return pulls_[item].links > 0; };
    std::vector<std::size_t> pulled;
    std::ranges::copy_if(items, std::back_inserter(pulled), is_pulled);
    if (flips_ties) std::ranges::reverse(pulled);
    std::ranges::stable_sort(pulled, {}, [&](std::size_t item) { return pulls_[item].sum / pulls_[item].links; });
    auto next = pulled.begin();
    for (std::size_t& item : items) {
      if (is_pulled(item)) item = *next++;
    }
  }

  std::vector<LayoutColumn>& columns_;
  std::vector<std::size_t> rows_;
  std::vector<Pull> pulls_;
};

}  // namespace

void lessen_crossings(std::vector<LayoutColumn>& columns, std::size_t item_count) {
  constexpr int most_sweeps = 12;
  std::vector<LayoutColumn> trial = columns;
  ColumnSorter sorter(trial, item_count);
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  for (int sweep = 0; sweep < most_sweeps && fewest > 0; ++sweep) {
    // Ties that always fall the same way can hold a crossing in place.
    sorter.sweep(sweep % 2 == 0, sweep % 4 >= 2);
    const std::size_t crossings = sorter.crossings();
    if (crossings >= fewest) continue;
    fewest = crossings;
    columns = trial;
  }
}

}  // namespace willrun
