#pragma once

#include <cstdio>

namespace willrun {

/// Sets up the heap and the signals. `main` calls it first.
void prepare_program();

bool is_terminal(std::FILE* stream);

}  // namespace willrun
