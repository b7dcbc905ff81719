#include "base/text.h"

#include "base/date.h"
#include "base/excerpt.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "base/wording.h"
#include "support/catch.h"

namespace willrun {

TEST_CASE("positions count characters and skip a byte-order mark", "[base]") {
  const SourceFile file("a.yml", "\xEF\xBB\xBFé: x\r\nb: y");
  CHECK(file.position(file.text().find('x')).column == 4);
  CHECK(file.position(file.text().find('y')).line == 2);
  CHECK(file.line_text(1) == "é: x");
}

TEST_CASE("an excerpt drops carriage returns and still locates its text", "[base]") {
  const SourceFile file("a.sh", "\xEF\xBB\xBFone\r\ntwo\r\nthree");
  const Excerpt excerpt = Excerpt::of(file);
  CHECK(excerpt.text() == "one\ntwo\nthree");
  CHECK(excerpt.locate(4, 3).text() == "two");
  CHECK(excerpt.slice(4, 9).locate(4, 5).text() == "three");
}

TEST_CASE("partly unknown text answers what its known parts decide", "[base]") {
  const std::string ref = "refs/pull/\x01/merge";
  CHECK(text_equals(ref, "refs/heads/main") == Verdict::no);
  CHECK(text_equals(ref, "refs/pull/7/merge") == Verdict::maybe);
  CHECK(text_starts_with(ref, "refs/") == Verdict::yes);
  CHECK(text_ends_with(ref, "/head") == Verdict::no);
  CHECK(text_contains(ref, "tags") == Verdict::maybe);
  CHECK(text_is_empty(ref) == Verdict::no);
  CHECK(either_text("ci/gpu.sh", "ci/arm.sh") == "ci/\x01.sh");
}

TEST_CASE("paths are normalized as text", "[base]") {
  CHECK(path::join("a/b", "../c/./d/") == "a/c/d");
  CHECK(path::normalize("a/../../b") == "../b");
  CHECK(path::join("/w", "../..") == "/");
  CHECK(path::is_within("a/b", "a"));
  CHECK_FALSE(path::is_within("ab", "a"));
  CHECK(path::extension("a/.gitignore").empty());
}

TEST_CASE("dates are validated and subtracted", "[base]") {
  CHECK(*Date::parse("2026-08-22") - *Date::parse("20260312") == 163);
  CHECK(Date::parse("20240229")->text() == "2024-02-29");
  CHECK_FALSE(Date::parse("2026-02-30"));
}

TEST_CASE("lists and suggestions read as prose", "[base]") {
  CHECK(in_prose({"a", "b", "c"}) == "a, b and c");
  CHECK(quoted_list({"a", "b", "c", "d"}, 2) == "`a`, `b` and 2 more");
  CHECK(nearest("brnaches", {"tags", "branches"}) == "branches");
  CHECK_FALSE(nearest("zebra", {"tags", "branches"}));
  CHECK(abbreviated("é é\n  é é", 4) == "é é…");
}

}  // namespace willrun
