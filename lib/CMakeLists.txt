# Dependencies point one way: a module may use only those above it.
willrun_module(base base PRIVATE PkgConfig::re2 Threads::Threads)
willrun_module(expr expr USES base)
willrun_module(source source USES base)
willrun_module(shell shell USES base)
willrun_module(yaml yaml USES base PRIVATE yaml-cpp::yaml-cpp)
willrun_module(workflow workflow USES yaml expr)
willrun_module(graph graph USES workflow source PRIVATE Boost::headers)
willrun_module(report report USES base PRIVATE nlohmann_json::nlohmann_json)
