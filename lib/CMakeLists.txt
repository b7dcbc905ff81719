# Dependencies point one way: a module may use only those above it.
willrun_module(base base PRIVATE PkgConfig::re2 Threads::Threads)
willrun_module(expr expr USES base)
willrun_module(source source USES base)
willrun_module(shell shell USES base)
