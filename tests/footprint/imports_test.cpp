#include "footprint/imports/imports.h"

#include "source/memory_tree.h"
#include "support/catch.h"

namespace willrun {
namespace {

Footprint footprint_running(const std::string& path) {
  if (!path.ends_with('/')) return {{{.path = path, .kind = UseKind::executes}}};
  return {{{.path = path, .kind = UseKind::tests, .tests = TestPattern{{"test_*.py", "conftest.py"}}}}};
}

Strings imported_by(const Tree& tree, const std::string& path) {
  const deps::Catalog catalog(tree);
  Strings paths;
  for (const FileUse& use : Imports(catalog).of(footprint_running(path))) paths.push_back(use.path);
  return paths;
}

TEST_CASE("Python imports are read from code, not from comments or strings", "[imports]") {
  const MemoryTree tree{
      {"ci/run.py",
       "\xEF\xBB\xBFimport a as x, b\r\n'''\r\nimport no\r\n'''\r\n# import no\r\ns = 'x; import no'\r\n"
       "if s: import c\r\nfrom pkg import (  # import no\r\n  d,\r\n  e as no,\r\n)\r\nimport json\r\n"},
      {"ci/a.py", ""},
      {"ci/b.py", ""},
      {"ci/c.py", ""},
      {"ci/no.py", ""},
      {"json.py", ""},
      {"pkg/d.py", ""},
      {"pkg/e.py", ""},
      {"pkg/no.py", ""}};
  CHECK(imported_by(tree, "ci/run.py") == Strings{"ci/a.py", "ci/b.py", "ci/c.py", "pkg/d.py", "pkg/e.py"});
}

TEST_CASE("Imports go further only within the component", "[imports]") {
  const MemoryTree tree{{"pyproject.toml", "[project]\nname = 'kit'\n"},
                        {"conftest.py", "import fixtures\n"},
                        {"fixtures.py", ""},
                        {"arm/tests/test_a.py", "from kit.arm import lower\nfrom kit.core import Graph\n"},
                        {"arm/lower.py", "from .passes import fuse\nimport kit.far\n"},
                        {"arm/passes/fuse.py", "from .. import lower\n"},
                        {"core/__init__.py", "from .graph import Graph\nfrom .other import Other\n"},
                        {"core/graph.py", ""},
                        {"core/other.py", ""},
                        {"far.py", ""},
                        {"unused.py", ""}};
  CHECK(imported_by(tree, "arm/tests/") == Strings{"arm/lower.py", "arm/passes/fuse.py", "conftest.py",
                                                   "core/__init__.py", "core/graph.py", "fixtures.py"});
  const deps::Catalog catalog(tree);
  const Imports imports(catalog);
  const Footprint footprint = footprint_running("arm/tests/");
  CHECK(imports.may_reach(footprint, "core/other.py"));
  CHECK(imports.may_reach(footprint, "far.py"));
  CHECK_FALSE(imports.may_reach(footprint, "unused.py"));
  const std::vector<Evidence> chain = imports.of(footprint).at(1).evidence();
  REQUIRE(chain.size() == 2);
  CHECK(chain[1].span.path() == "arm/lower.py");
  CHECK(chain[1].text == "imports `arm/passes/fuse.py`");
}

TEST_CASE("Imports find the packages of the repository's projects", "[imports]") {
  const MemoryTree tree{{"run.py", "import geo.maps, draw.pen, stray\n"},
                        {"a/pyproject.toml", ""},
                        {"a/src/geo/maps.py", ""},
                        {"b/pyproject.toml", "[tool.setuptools.package-dir]\ndraw = 'code'\n"},
                        {"b/code/pen.py", ""},
                        {"c/stray.py", ""}};
  CHECK(imported_by(tree, "run.py") == Strings{"a/src/geo/maps.py", "b/code/pen.py"});
}

TEST_CASE("JavaScript imports relative paths", "[imports]") {
  const MemoryTree tree{{"ci/main.ts",
                         "import {a} from './a.js';\nconst b = require(\"./b\");\n// import './no';\n"
                         "/* require('./no') */ log('./no'); import 'no';\n"},
                        {"ci/a.ts", "export * from './c'\n"},
                        {"ci/b/index.js", ""},
                        {"ci/c.mjs", ""},
                        {"ci/no.js", ""}};
  CHECK(imported_by(tree, "ci/main.ts") == Strings{"ci/a.ts", "ci/b/index.js", "ci/c.mjs"});
}

}  // namespace
}  // namespace willrun
