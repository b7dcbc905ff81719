#pragma once

// Debian 12 and Ubuntu 22.04 package Catch2 2; later releases package Catch2 3.
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>
#include <vector>

namespace willrun {

using Lines = std::vector<std::string>;

}  // namespace willrun
