#include "pins/retirements.h"

#include "support/catch.h"

namespace willrun::pins {

TEST_CASE("each spelling of a retired runner has a successor that exists", "[tools]") {
  const auto advice = [](const char* label) {
    return retirement_of({.kind = Kind::runner, .name = label}, *Date::parse("2026-12-25"))
        .value_or(Retirement{})
        .advice;
  };
  CHECK(advice("macos-12-xl") == "move to `macos-15-large` or later");
  CHECK(advice("macos-13-xlarge") == "move to `macos-15-xlarge` or later");
  CHECK(advice("macos-11.0") == "move to `macos-15-intel` or later");
  CHECK(advice("ubuntu-16.04") == "move to `ubuntu-24.04` or later");
  CHECK(advice("ubuntu-16.04-ours").empty());
  CHECK(advice("macos-15-large").empty());
}

TEST_CASE("actions retire with the service or the Node that they need", "[tools]") {
  const auto urgency = [](const char* name, const std::string& version) {
    const Pin pin{.kind = Kind::action, .name = name, .version = version, .series = !contains(version, '.')};
    const auto retirement = retirement_of(pin, *Date::parse("2026-12-25"));
    return retirement ? std::optional(retirement->urgency) : std::nullopt;
  };
  CHECK(urgency("actions/upload-pages-artifact", "v1") == Retirement::Urgency::shut_down);
  CHECK_FALSE(urgency("actions/upload-pages-artifact", "v1.0.7"));
  CHECK_FALSE(urgency("actions/upload-pages-artifact", "v3"));
  CHECK(urgency("github/codeql-action", "v2") == Retirement::Urgency::unsupported);
  CHECK(urgency("github/codeql-action", "v3") == Retirement::Urgency::old);
  CHECK_FALSE(urgency("github/codeql-action", "v4"));
  CHECK(urgency("softprops/action-gh-release", "v1") == Retirement::Urgency::unsupported);
  CHECK_FALSE(urgency("codecov/codecov-action", "v5"));
  CHECK_FALSE(urgency("actions/checkout", "v1"));
  CHECK(urgency("tibdex/github-app-token", "v2") == Retirement::Urgency::old);
}

}  // namespace willrun::pins
