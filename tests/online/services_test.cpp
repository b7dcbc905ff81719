#include "online/online.h"
#include "stand_ins.h"
#include "support/catch.h"

namespace willrun::online {
namespace {

Inquiry hasty_inquiry() { return {.bounds = {.pause = {}}}; }

/// "gone 2.0": the state, and any newer release.
std::string told(const Question& question, const Inquiry& inquiry = hasty_inquiry()) {
  const Answer answer = ask({question}, inquiry).at(question);
  return std::string(trim(fmt::format("{} {}", name_of(answer.state), answer.newer)));
}

Question of_download(std::string address) { return {Service::download, std::move(address), "1.0"}; }

Question of_action(std::string repository, const std::string& ref) {
  return {Service::github, std::move(repository), ref, true, ref};
}

constexpr std::string_view project_page = R"(reply 200 '{"files": [
  {"filename": "Some.Kit-1.0.tar.gz"}, {"filename": "some_kit-1.1-py3-none-any.whl", "yanked": "broken"},
  {"filename": "some_kit-1.2-py3-none-any.whl", "yanked": true}, {"filename": "some-kit-1.2.zip", "yanked": false},
  {"filename": "some_kit-2.0-py3-none-any.whl", "yanked": true}, {"filename": "some_kit-3.0rc1.tar.gz"}]}' \
  'Content-Type: application/vnd.pypi.simple.v1+json')";

}  // namespace

TEST_CASE("PyPI says what exists, is yanked or is gone", "[online]") {
  const StandInServices services;
  services.answer("curl", project_page);
  CHECK(told({Service::python, "Some_Kit", "1.0.0"}) == "exists 1.2");
  CHECK(services.calls("curl").at(0).ends_with("--url https://pypi.org/simple/some-kit/"));
  CHECK(told({Service::python, "some-kit", "1.1"}) == "yanked 1.2");
  CHECK(told({Service::python, "some-kit", "1.2"}) == "exists");
  CHECK(told({Service::python, "some-kit", "1.3"}) == "gone");
  CHECK(told({Service::python, "some-kit", "1.*", true}) == "exists");
  CHECK(told({Service::python, "some-kit", "1.2+cpu"}) == "unknown");
  CHECK(told({Service::python, "some-kit", "4.0.dev20260101"}) == "unknown");
  CHECK(told({Service::python, "other", "1.0"}) == "unknown");
  CHECK(told({Service::python, "../some-kit", "1.0"}) == "unknown");
}

TEST_CASE("a version is gone only when no index may have it", "[online]") {
  const StandInServices services;
  const Question question{
      .name = "some-kit", .version = "1.3", .indexes = {std::string(default_python_index), "https://x.example/s/"}};
  const auto given = [&](std::string_view pypi, std::string_view other) {
    services.answer("curl", fmt::format("case $last in *pypi.org*) {};; *) {};; esac", pypi, other));
    return told(question);
  };
  CHECK(given(project_page, project_page) == "gone");
  CHECK(given("reply 404", project_page) == "gone");
  CHECK(given(project_page, "reply 404") == "unknown");
  CHECK(given(project_page, "reply 403") == "unknown");
  CHECK(given("reply 404", "reply 404") == "unknown");
  CHECK(given("exit 28", "reply 200 '<a href=some_kit-1.3.zip>'") == "exists");
}

TEST_CASE("crates are looked up in the sparse index", "[online]") {
  const StandInServices services;
  services.answer("curl", R"(reply 200 '{"vers": "0.1.0", "yanked": true}
{"vers": "0.2.1+meta", "yanked": false}')");
  CHECK(told({Service::crates, "a", "0.1.0"}) == "yanked 0.2.1");
  CHECK(told({Service::crates, "ab", "0.2", true}) == "exists");
  CHECK(told({Service::crates, "abc", "0.2.0"}) == "gone 0.2.1");
  CHECK(told({Service::crates, "Abcde", "0.2.1"}) == "exists");
  CHECK(told({Service::crates, "../x", "0.2.1"}) == "unknown");
  Strings paths;
  for (const std::string& call : services.calls("curl")) paths.push_back(call.substr(call.rfind(".io/") + 4));
  CHECK(paths == Strings{"1/a", "2/ab", "3/a/abc", "ab/cd/abcde"});
  services.answer("curl", GENERATE("reply 404", "reply 200 '<html>'", "reply 200"));
  CHECK(told({Service::crates, "abc", "0.2.0"}) == "unknown");
}

TEST_CASE("npm is asked from an empty folder, about names alone", "[online]") {
  const StandInServices services;
  services.answer("npm", R"(ls -A | grep -q . || echo '["1.0.0", "1.4.0", "2.0.0-beta.1"]')");
  for (const char* name : {"--registry=x", "./a", "a/b", "a.tgz", "file:a", "https://a.example/b", "@a/../b", "."})
    CHECK(told({Service::npm, name, "1.0.0"}) == "unknown");
  CHECK(services.calls("npm").empty());
  CHECK(told({Service::npm, "@acme/kit", "1.0.0"}) == "exists 1.4.0");
  CHECK(services.calls("npm").at(0).ends_with(" -- @acme/kit versions"));
  CHECK_FALSE(contains(services.calls("npm").at(0), "registry"));
  CHECK(told({Service::npm, "kit", "1.5.0"}) == "gone");
  const auto given = [&](std::string_view body) {
    services.answer("npm", body);
    return told({Service::npm, "kit", "1.0.0"});
  };
  CHECK(given(R"(echo '"1.0.0"')") == "exists");
  CHECK(given(R"(echo '{"error": {"code": "E404", "summary": "Unpublished on 2026-01-01"}}'; exit 1)") == "gone");
  CHECK(given(R"(echo '{"error": {"code": "E404", "summary": "Not Found"}}'; exit 1)") == "unknown");
  CHECK(given(R"(echo '{"error": {"code": "E403"}}'; exit 1)") == "unknown");
  CHECK(given("exit 0") == "unknown");
}

TEST_CASE("a ref is gone only from a repository that GitHub shows", "[online]") {
  const StandInServices services;
  services.answer("gh", R"(case $last in
    https://api.github.com/repos/acme/kit/releases/latest) reply 200 '{"tag_name": "v5.1.0"}';;
    */acme/kit/commits/v[45]\?*) reply 200 '{}';;
    */acme/kit/*) reply 422 '{"message": "No commit found for SHA: v3"}'; exit 1;;
    *) reply 404 '{"message": "Not Found"}'; exit 1;;
  esac)");
  for (const char* ref : {"../../../user", "{branch}", "a?b", "a/../b", ""})
    CHECK(told(of_action("acme/kit", ref)) == "unknown");
  for (const char* name : {"../user", "{owner}/{repo}", "acme/kit/keys"})
    CHECK(told(of_action(name, "v4")) == "unknown");
  CHECK(services.calls("gh").empty());
  CHECK(told(of_action("acme/kit", "v5")) == "exists");
  CHECK(told(of_action("acme/kit", "v4")) == "exists v5.1.0");
  CHECK(told(of_action("acme/kit", "v3")) == "gone v5.1.0");
  CHECK(told(of_action("acme/secret", "v4")) == "unknown");
}

TEST_CASE("a missing release file is gone only from a public repository", "[online]") {
  const StandInServices services;
  services.answer("curl", "reply 404");
  const auto given = [&](std::string_view repository) {
    services.answer(
        "gh", fmt::format(R"(case $last in */latest) reply 200 '{{"tag_name": "v2.0"}}';; *) {};; esac)", repository));
    return told(of_download("https://github.com/acme/kit/releases/download/v1.0/kit.zip"));
  };
  CHECK(given(R"(reply 200 '{"private": false}')") == "gone v2.0");
  CHECK(given(R"(reply 200 '{"private": true}')") == "unknown");
  CHECK(given("reply 404") == "unknown");
}

TEST_CASE("curl is never sent to a private address, by name or by redirect", "[online]") {
  const StandInServices services;
  services.answer("curl", "reply 200 PK");
  services.answer("getent", "echo '11.0.0.1 STREAM a'; echo '10.0.0.1 STREAM'");
  for (const char* host : {"169.254.169.254", "[::ffff:127.0.0.1]", "LOCALHOST.", "0x7f000001", "mixed.example"})
    CHECK(told(of_download(fmt::format("https://{}/a.zip", host))) == "unknown");
  CHECK(services.calls("curl").empty());
  CHECK(services.calls("getent") == Strings{"ahosts mixed.example"});

  CHECK(told(of_download("https://mixed.example/a.zip"), {.allowed_hosts = {"mixed.example"}}) == "exists");
  CHECK(services.calls("getent").size() == 1);

  services.answer("getent", "echo '11.0.0.1 STREAM a'; echo '11.0.0.1 DGRAM'; echo '2a00::1 STREAM'");
  services.answer("curl", "reply 302 '' 'Location: https://10.0.0.1/a.zip'");
  CHECK(told(of_download("https://open.example/a.zip")) == "unknown");
  REQUIRE(services.calls("curl").size() == 1);
  CHECK(contains(services.calls("curl")[0], "--noproxy * --resolve open.example:443:11.0.0.1,[2a00::1] "));
}

TEST_CASE("a failure is an unknown, and is tried again only if that may help", "[online]") {
  const StandInServices services;
  const auto [body, tries] = GENERATE(table<std::string, std::size_t>(
      {{"exit 6", 1}, {"exit 28", 1}, {"exit 7", 3}, {"reply 403", 1}, {"reply 429", 1}, {"reply 503", 3}}));
  CAPTURE(body);
  services.answer("curl", body);
  CHECK(told(of_download("https://a.example/a.zip")) == "unknown");
  CHECK(services.calls("curl").size() == tries);
}

TEST_CASE("a run keeps within its bounds", "[online]") {
  const StandInServices services;
  const std::vector<Question> three{of_download("https://a.example/1.zip"), of_download("https://a.example/2.zip"),
                                    of_download("https://a.example/3.zip")};
  const auto existing = [&](const std::vector<Question>& questions, const Bounds& bounds) {
    return std::ranges::count_if(ask(questions, {.bounds = bounds}),
                                 [](const auto& entry) { return entry.second.state == State::exists; });
  };
  services.answer("curl", "reply 200 PK");
  CHECK(existing(three, {.all_requests = {}}) == 0);
  CHECK(existing(three, {.questions = 2}) == 2);
  CHECK(services.calls("curl").size() == 2);

  services.answer("curl", "exec sleep 600");
  CHECK(existing(three, {.one_request = std::chrono::milliseconds(200)}) == 0);

  services.answer("curl", "reply 429");
  CHECK(existing(three, {.at_once = 1}) == 0);
  CHECK(services.calls("curl").size() == 1);

  services.answer("gh", "reply 403 '' 'Retry-After: 60'");
  CHECK(existing({of_action("a/b", "v1"), of_action("a/c", "v1")}, {.at_once = 1}) == 0);
  CHECK(services.calls("gh").size() == 1);

  services.answer("curl", project_page);
  const std::vector<Question> versions{{Service::python, "some-kit", "1.0"}, {Service::python, "some-kit", "1.2"}};
  CHECK(existing(versions, {}) == 2);
  CHECK(services.calls("curl").size() == 1);
  CHECK(existing(versions, {.index_page_bytes = 100}) == 0);
}

}  // namespace willrun::online
