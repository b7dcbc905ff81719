#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What may stand at each place of a workflow, apart from `on`. The source is workflow-parser/src/workflow-v1.0.json of
/// actions/languageservices at 4043eda; scripts/compare-workflow-schema prints how a newer copy differs.
namespace willrun::schema {

/// GitHub turns any scalar, and a value that is left out, into text, but never text into a boolean or a number.
enum class Scalar : std::uint8_t { none, text, filled, boolean, number, word, any };

struct Shape {
  std::string_view name;
  Scalar scalar = Scalar::none;
  /// The choices for `Scalar::word`.
  std::string_view words;
  /// If it may be a list, the shape of each entry.
  std::string_view items;
  /// If it may be a mapping with fixed keys, each as `key:shape`, or as `key!shape` when it is required.
  std::string_view keys;
  /// If it may be a mapping with any keys, the shape of each value.
  std::string_view values;
  /// Whether an expression may stand for it, and for anything inside it.
  bool computed = false;
  /// Whether it means something as an empty mapping.
  bool may_be_empty = false;
};

inline constexpr std::array shapes{
    Shape{.name = "workflow",
          .keys = "name:text run-name:text description:text on:any permissions:permissions env:variables "
                  "defaults:defaults concurrency:concurrency cache-mode:any jobs:jobs"},
    Shape{.name = "jobs", .values = "job", .may_be_empty = true},
    Shape{.name = "job",
          .keys = "runs-on:runs-on steps:steps env:variables outputs:texts defaults:job-defaults "
                  "environment:environment container:container services:services timeout-minutes:number "
                  "cancel-timeout-minutes:number continue-on-error:boolean snapshot:snapshot name:text needs:names "
                  "if:text permissions:permissions concurrency:job-concurrency strategy:strategy cache-mode:any "
                  "uses:text with:texts secrets:secrets",
          .may_be_empty = true},
    Shape{.name = "steps", .items = "step"},
    Shape{.name = "step",
          .keys = "name:text id:filled if:text run:text uses:text with:variables env:variables shell:filled "
                  "working-directory:text continue-on-error:boolean timeout-minutes:number background:switch "
                  "wait:names wait-all:any cancel:filled parallel:steps",
          .may_be_empty = true},
    Shape{.name = "strategy", .keys = "matrix:any fail-fast:boolean max-parallel:number", .computed = true},
    Shape{.name = "runs-on",
          .scalar = Scalar::filled,
          .items = "filled",
          .keys = "group:filled labels:names",
          .computed = true},
    Shape{.name = "concurrency",
          .scalar = Scalar::text,
          .keys = "group!filled cancel-in-progress:boolean queue:queue",
          .computed = true},
    Shape{.name = "job-concurrency",
          .scalar = Scalar::filled,
          .keys = "group!filled cancel-in-progress:boolean queue:queue",
          .computed = true},
    Shape{.name = "queue", .scalar = Scalar::word, .words = "single max"},
    Shape{.name = "environment",
          .scalar = Scalar::text,
          .keys = "name!text url:text deployment:boolean",
          .computed = true},
    Shape{.name = "container",
          .scalar = Scalar::text,
          .keys = "image:text credentials:credentials env:variables ports:list volumes:list options:text",
          .computed = true,
          .may_be_empty = true},
    Shape{.name = "services", .values = "service", .computed = true},
    Shape{.name = "service",
          .scalar = Scalar::text,
          .keys = "image:text credentials:credentials env:variables ports:list volumes:list options:text "
                  "command:text entrypoint:text",
          .may_be_empty = true},
    Shape{.name = "credentials", .keys = "username:filled password:filled"},
    Shape{.name = "snapshot", .scalar = Scalar::filled, .keys = "image-name!filled version:filled if:text"},
    Shape{.name = "defaults", .keys = "run:run"},
    Shape{.name = "run", .keys = "shell:filled working-directory:filled"},
    Shape{.name = "job-defaults", .keys = "run:job-run"},
    Shape{.name = "job-run", .keys = "shell:filled working-directory:filled", .computed = true},
    Shape{.name = "secrets", .scalar = Scalar::word, .words = "inherit", .values = "text"},
    Shape{.name = "permissions",
          .scalar = Scalar::word,
          .words = "read-all write-all",
          .keys = "actions:level artifact-metadata:level attestations:level checks:level code-quality:level "
                  "contents:level copilot-requests:write-level deployments:level discussions:level drives:level "
                  "id-token:write-level issues:level models:read-level packages:level pages:level "
                  "pull-requests:level repository-projects:level security-events:level statuses:level "
                  "vulnerability-alerts:read-level",
          .may_be_empty = true},
    Shape{.name = "level", .scalar = Scalar::word, .words = "read write none"},
    Shape{.name = "read-level", .scalar = Scalar::word, .words = "read none"},
    Shape{.name = "write-level", .scalar = Scalar::word, .words = "write none"},
    Shape{.name = "variables", .values = "text", .computed = true},
    Shape{.name = "texts", .values = "text"},
    Shape{.name = "names", .scalar = Scalar::filled, .items = "filled"},
    Shape{.name = "list", .items = "filled"},
    Shape{.name = "text", .scalar = Scalar::text},
    Shape{.name = "filled", .scalar = Scalar::filled},
    Shape{.name = "boolean", .scalar = Scalar::boolean, .computed = true},
    Shape{.name = "switch", .scalar = Scalar::boolean},
    Shape{.name = "number", .scalar = Scalar::number, .computed = true},
    // Judged by code of its own, or not at all.
    Shape{.name = "any", .scalar = Scalar::any},
};

}  // namespace willrun::schema
