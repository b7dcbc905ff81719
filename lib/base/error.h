#pragma once

#include <stdexcept>

namespace willrun {

/// The command cannot run at all. `main` prints the message as one line and exits with status 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace willrun
