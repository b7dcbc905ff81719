#include <cstdlib>
#include <iostream>

#include "cli/environment.h"
#include "cli/session.h"
#include "os/program.h"

int main(int argc, char** argv) {
  using willrun::cli::environment;
  willrun::prepare_program();
  using Display = willrun::cli::Session::Display;
  const bool colour = environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  const Display terminal = colour ? Display::colour_terminal : Display::terminal;
  willrun::cli::Session session(std::cout, std::cerr, willrun::is_terminal(stdout) ? terminal : Display::file);
  // Unlike a return, this does not spend time on freeing the analysis.
  std::exit(session.run({argv + 1, argv + argc}));
}
