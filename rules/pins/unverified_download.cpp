#include <fmt/format.h>

#include "base/lists.h"
#include "pins/pins.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

void check_downloads(const Analysis& repo, Findings& out) {
  Span previous;
  for (const pins::UnverifiedDownload& download : repo.pins().unverified) {
    // One command may fetch a different address in each job.
    if (std::exchange(previous, download.fetch) == download.fetch) {
      add_unique(out.back().subjects, download.url);
      continue;
    }
    out.push_back({.severity = Severity::note,
                   .span = download.fetch,
                   .message = fmt::format("`{}` {} is downloaded and used with no checksum{}", download.name,
                                          download.version, download.reached ? "" : " (no job found that runs this)"),
                   .help = "save it to a file and check that first: `echo \"$SHA256  $FILE\" | sha256sum --check`",
                   .subjects = {download.url},
                   .evidence = {{download.fetch, fmt::format("fetches `{}`", download.url)},
                                {download.use, "unpacks or runs it"}},
                   .identity = download.url});
  }
}

}  // namespace

const Rule unverified_download{
    .name = "unverified-download",
    .summary = "A pinned archive is unpacked or run without a checksum",
    .what =
        "A note when `curl`, `wget` or `aria2c` fetches an address with a version in it, and the file is unpacked, "
        "installed, made executable or piped into a shell with no checksum or signature checked. An address without "
        "a version has no fixed checksum, and is not reported.",
    .why =
        "A server may answer for a deleted file with an error page and status 200, which `curl --fail` accepts. The "
        "job then fails later, with a message about a broken archive. A file that was replaced goes unnoticed.",
    .fix = "Write the file's SHA-256 beside its version, and check it before the file is used.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - run: |
          curl --fail -o sdk.tgz https://example.com/sdk-4.2.0.tgz
          tar -xzf sdk.tgz
)"}},
    .check = check_downloads};

}  // namespace willrun::rules
