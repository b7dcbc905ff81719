#pragma once

#include <array>
#include <string_view>

/// Facts about other people's products, each with its source. docs/retirements.md says how to refresh them.
namespace willrun::pins::tables {

/// The day of the sources that the rows were last compared with.
constexpr std::string_view checked = "2026-08-21";

struct RunnerImage {
  std::string_view label;
  /// Empty when we do not have the day.
  std::string_view deprecated;
  std::string_view ends;
  std::string_view successor;
  std::string_view source;
};

/// Each may follow a label, and carries over to its successor. `-xl` is an older name of `-large`, and `.0` of none.
constexpr std::string_view runner_variants = "-large -xlarge -xl .0 -arm";

constexpr auto runner_images = std::to_array<RunnerImage>({
    {"windows-2016", "", "2022-03-15", "windows-2025", "actions/runner-images#4312"},
    {"windows-2019", "", "2025-06-30", "windows-2025", "actions/runner-images#12045"},
    {"macos-10.15", "", "2022-12-01", "macos-15", "actions/runner-images#5583"},
    {"macos-11", "", "2024-06-28", "macos-15", "rhysd/actionlint, CHANGELOG.md"},
    {"macos-12", "", "2024-12-03", "macos-15", "actions/runner-images#10721"},
    {"macos-13", "", "2025-12-04", "macos-15", "actions/runner-images#13046"},
    {"macos-14", "2026-07-06", "2026-11-02", "macos-15", "actions/runner-images#13518"},
    {"ubuntu-16.04", "", "2021-09-20", "ubuntu-24.04", "actions/runner-images#3287"},
    {"ubuntu-18.04", "", "2023-04-03", "ubuntu-24.04", "actions/runner-images#6002"},
    {"ubuntu-20.04", "", "2025-04-15", "ubuntu-24.04", "actions/runner-images#11101"},
    {"ubuntu-22.04", "2026-09-17", "2027-04-17", "ubuntu-24.04", "actions/runner-images#14254"},
});

/// Without a variant these had Intel processors, which their successor has only as `-intel`.
constexpr std::string_view intel_macs = "macos-10.15 macos-11 macos-12 macos-13";

/// Node 16's end of life (nodejs/Release, schedule.json).
constexpr std::string_view node16_ended = "2023-09-11";
/// When the runner began to force actions onto Node 24 (actions/runner, src/Runner.Common/Constants.cs).
constexpr std::string_view node24_forced = "2026-06-16";

/// Versions that fail, because the service behind them is gone.
struct Shutdown {
  std::string_view name;
  /// An npm range. A tag such as `v4` counts as the newest of its series.
  std::string_view versions;
  std::string_view day;
  std::string_view source;
  /// The major version to move to, where `runs.using` does not show it.
  int successor = 0;
};

constexpr auto shutdowns = std::to_array<Shutdown>({
    {"actions/upload-artifact", "<3", "2024-06-30", "actions/upload-artifact, README.md"},
    {"actions/download-artifact", "<3", "2024-06-30", "actions/download-artifact, README.md"},
    {"actions/upload-artifact", "3", "2025-01-30", "GitHub's changelog, on v3 of the artifact actions"},
    {"actions/download-artifact", "3", "2025-01-30", "GitHub's changelog, on v3 of the artifact actions"},
    {"actions/cache", "<3.4.0 || >=4.0.0 <4.2.0", "2025-03-01", "actions/cache, README.md"},
    {"actions/upload-pages-artifact", ">=1.0.8 <3", "2025-01-30",
     "its action.yml, which calls actions/upload-artifact@v3", 5},
});

struct ArchivedAction {
  std::string_view names;
  std::string_view instead;
};

constexpr std::string_view archived_source = "zizmorcore/zizmor, crates/zizmor/data/archived-repos.txt";

constexpr auto archived_actions = std::to_array<ArchivedAction>({
    {"actions/create-release", "`gh release create`"},
    {"actions/upload-release-asset", "`gh release upload`"},
    {"actions/setup-ruby", "`ruby/setup-ruby`"},
    {"actions/setup-elixir", "`erlef/setup-beam`"},
    {"actions/setup-haskell", "`haskell-actions/setup`"},
    {"actions-rs/toolchain actions-rs/components-nightly", "`rustup` in a `run` step"},
    {"actions-rs/cargo actions-rs/clippy-check actions-rs/audit-check actions-rs/install actions-rs/grcov "
     "actions-rs/tarpaulin",
     "`cargo` in a `run` step"},
    {"8398a7/action-slack ilshidur/action-slack", "`slackapi/slack-github-action`"},
    {"azure/webapps-container-deploy", "`azure/webapps-deploy`"},
    {"crazy-max/ghaction-docker-buildx", "`docker/setup-buildx-action`"},
    {"delaguardo/setup-graalvm", "`graalvm/setup-graalvm`"},
    {"gradle/gradle-build-action", "`gradle/actions/setup-gradle`"},
    {"grafana/k6-action", "`grafana/setup-k6-action`"},
    {"helaili/jekyll-action", "`actions/jekyll-build-pages`"},
    {"jakejarvis/s3-sync-action", "`aws s3 sync`"},
    {"marvinpinto/action-automatic-releases", "`gh release create`"},
    {"mikepenz/gradle-dependency-submission", "`gradle/actions/dependency-submission`"},
    {"repo-sync/pull-request", "`gh pr create`"},
    {"semgrep/semgrep-action", "`semgrep ci` in a `run` step"},
    {"sonarsource/sonarcloud-github-action", "`sonarsource/sonarqube-scan-action`"},
    {"technote-space/auto-cancel-redundant-workflow", "`concurrency` with `cancel-in-progress`"},
    {"technote-space/get-diff-action", "`dorny/paths-filter`"},
    {"tibdex/github-app-token", "`actions/create-github-app-token`"},
});

struct EndOfLife {
  std::string_view runtime;
  /// An npm range.
  std::string_view versions;
  /// The last day of the month, where only a month is scheduled.
  std::string_view day;
  std::string_view source;
};

constexpr std::string_view python_schedule = "python/peps, release_management/python-releases.toml";
constexpr std::string_view node_schedule = "nodejs/Release, schedule.json";

constexpr auto ends_of_life = std::to_array<EndOfLife>({
    {"python", "3.6", "2021-12-23", python_schedule},  {"python", "3.7", "2023-06-27", python_schedule},
    {"python", "3.8", "2024-10-07", python_schedule},  {"python", "3.9", "2025-10-31", python_schedule},
    {"python", "3.10", "2026-10-31", python_schedule}, {"python", "3.11", "2027-10-31", python_schedule},
    {"python", "3.12", "2028-10-31", python_schedule}, {"python", "3.13", "2029-10-31", python_schedule},
    {"python", "3.14", "2030-10-31", python_schedule}, {"python", "3.15", "2031-10-31", python_schedule},
    {"node", "12", "2022-04-30", node_schedule},       {"node", "14", "2023-04-30", node_schedule},
    {"node", "16", "2023-09-11", node_schedule},       {"node", "18", "2025-04-30", node_schedule},
    {"node", "19", "2023-06-01", node_schedule},       {"node", "20", "2026-04-30", node_schedule},
    {"node", "21", "2024-06-01", node_schedule},       {"node", "22", "2027-04-30", node_schedule},
    {"node", "23", "2025-06-01", node_schedule},       {"node", "24", "2028-04-30", node_schedule},
    {"node", "25", "2026-06-01", node_schedule},       {"node", "26", "2029-04-30", node_schedule},
});

struct Distribution {
  /// That of its image.
  std::string_view name;
  std::string_view title;
  std::string_view package_managers;
  /// Where the packages of its ended releases go.
  std::string_view archive;
  /// Matches text that points at an archive, or replaces the main list of sources.
  std::string_view cures;
};

constexpr auto distributions = std::to_array<Distribution>({
    {"debian", "Debian", "apt-get apt", "archive.debian.org or snapshot.debian.org",
     R"((?:archive|snapshot)\\?\.debian|debian-archive|freexian|/etc/apt/?(?:\s|$)|sources\.list(?:[^.]|$))"},
    {"ubuntu", "Ubuntu", "apt-get apt", "old-releases.ubuntu.com",
     R"(old-releases|snapshot\\?\.ubuntu|/etc/apt/?(?:\s|$)|sources\.list(?:[^.]|$)|ubuntu\.sources)"},
    {"centos", "CentOS", "yum dnf", "vault.centos.org", R"(vault|yum\.repos\.d/?(?:CentOS|\*|\s|$))"},
});

struct EndedRelease {
  std::string_view distribution;
  std::string_view version;
  std::string_view codename;
  /// The last day of free support, long-term support included.
  std::string_view ended;
  /// Whether installing from the mirrors is known to fail. The packages leave weeks or months after the end.
  bool left_mirrors = false;
  std::string_view source;
};

constexpr std::string_view distro_info = "Debian's distro-info-data";
constexpr std::string_view centos_dates = "the CentOS project's end-of-life announcements";

/// Ubuntu's long-term releases since 14.04 have no rows, because they stay on the mirrors during paid support.
constexpr auto ended_releases = std::to_array<EndedRelease>({
    {"debian", "7", "wheezy", "2018-05-31", true, distro_info},
    {"debian", "8", "jessie", "2020-06-30", true, distro_info},
    {"debian", "9", "stretch", "2022-06-30", true, distro_info},
    {"debian", "10", "buster", "2024-06-30", true, distro_info},
    {"debian", "11", "bullseye", "2026-08-31", true, distro_info},
    {"debian", "12", "bookworm", "2028-06-30", false, distro_info},
    {"ubuntu", "12.04", "precise", "2017-04-28", true, distro_info},
    {"ubuntu", "14.10", "utopic", "2015-07-23", true, distro_info},
    {"ubuntu", "15.04", "vivid", "2016-02-04", true, distro_info},
    {"ubuntu", "15.10", "wily", "2016-07-28", true, distro_info},
    {"ubuntu", "16.10", "yakkety", "2017-07-20", true, distro_info},
    {"ubuntu", "17.04", "zesty", "2018-01-13", true, distro_info},
    {"ubuntu", "17.10", "artful", "2018-07-19", true, distro_info},
    {"ubuntu", "18.10", "cosmic", "2019-07-18", true, distro_info},
    {"ubuntu", "19.04", "disco", "2020-01-23", true, distro_info},
    {"ubuntu", "19.10", "eoan", "2020-07-17", true, distro_info},
    {"ubuntu", "20.10", "groovy", "2021-07-22", true, distro_info},
    {"ubuntu", "21.04", "hirsute", "2022-01-20", true, distro_info},
    {"ubuntu", "21.10", "impish", "2022-07-14", true, distro_info},
    {"ubuntu", "22.10", "kinetic", "2023-07-20", true, distro_info},
    {"ubuntu", "23.04", "lunar", "2024-01-25", true, distro_info},
    {"ubuntu", "23.10", "mantic", "2024-07-11", true, distro_info},
    {"ubuntu", "24.10", "oracular", "2025-07-10", true, distro_info},
    {"ubuntu", "25.04", "plucky", "2026-01-15", false, distro_info},
    {"ubuntu", "25.10", "questing", "2026-07-09", false, distro_info},
    {"centos", "5", "", "2017-03-31", true, centos_dates},
    {"centos", "6", "", "2020-11-30", true, centos_dates},
    {"centos", "7", "", "2024-06-30", true, centos_dates},
    {"centos", "8", "", "2021-12-31", true, centos_dates},
    {"centos", "stream8", "", "2024-05-31", true, centos_dates},
});

}  // namespace willrun::pins::tables
