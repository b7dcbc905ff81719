#include "graph/components.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace willrun {

std::vector<std::size_t> strong_components(std::size_t vertex_count, const Edges& edges) {
  const boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS> graph(edges.begin(), edges.end(),
                                                                                vertex_count);
  std::vector<std::size_t> components(vertex_count);
  boost::strong_components(graph,
                           boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, graph)));
  return components;
}

}  // namespace willrun
