#include "pins/images_ended.h"

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// `keys` is line 4.
std::string stale_images(const std::string& keys, const std::string& command, const std::string& dockerfile = {}) {
  const MemoryTree tree{{".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("a", command, keys)},
                        {"deps.sh", "yum -y install gcc\n"},
                        {"Dockerfile", dockerfile}};
  return join(lint(tree, rules::stale_pin), "; ");
}

}  // namespace

TEST_CASE("an ended release is known by an image's name or by its tag", "[images]") {
  const auto title = [](const char* image, const char* day = "2026-12-25") {
    const auto found = pins::ended_image(image, *Date::parse(day));
    return found ? found->title() : "";
  };
  CHECK(title("debian:10.13-slim") == "Debian 10 (buster)");
  CHECK(title("docker.io/library/ruby:3.1-slim-bullseye@sha256:00") == "Debian 11 (bullseye)");
  CHECK(title("debian:bullseye", "2026-08-31").empty());
  CHECK(title("ubuntu:23.10") == "Ubuntu 23.10 (mantic)");
  CHECK(title("nvidia/cuda:12.4.1-devel-centos7") == "CentOS 7");
  CHECK(title("centos") == "CentOS 8");
  for (const char* image : {"debian", "debian:12", "ubuntu:20.04", "postgres:10", "ros:kinetic", "centos:stream9"})
    CHECK(title(image).empty());
}

TEST_CASE("stale-pin warns of a container that installs from dead mirrors", "[images]") {
  const std::string install = "apt-get update && apt-get install -y gcc";
  const std::string cure = "sed -i s/deb.debian.org/archive.debian.org/ /etc/apt/sources.list\n";
  CHECK(stale_images("container: golang:1.19-buster", install) == "ci.yml:4: warning: golang");
  CHECK(stale_images("container: golang:1.19-buster", cure + install).empty());
  CHECK(stale_images("container: golang:1.19-buster", "go build") == "ci.yml:4: note: golang");
  CHECK(stale_images("container: golang:1.25-trixie", install).empty());
  CHECK(stale_images("container: ghcr.io/someone/builder:buster", install) ==
        "ci.yml:4: note: ghcr.io/someone/builder");
  CHECK(stale_images("container: {image: 'centos:7'}", "bash deps.sh") == "ci.yml:4: warning: centos");
  CHECK(stale_images("services: {db: {image: 'postgres:12-buster'}}", install) == "ci.yml:4: note: postgres");

  const std::string matrix = "strategy: {matrix: {tag: [buster, trixie]}}\ncontainer: debian:${{ matrix.tag }}";
  CHECK(stale_images(matrix, install) == "ci.yml:5: warning: debian");
  CHECK(stale_images(matrix, "if [ ${{ matrix.tag }} = trixie ]; then apt-get update; fi") == "ci.yml:5: note: debian");
}

TEST_CASE("stale-pin reads the stages of a Dockerfile that a job builds", "[images]") {
  const std::string broken = "FROM debian:9 AS old\r\nRUN set -e; \\\r\n  apt-get -y update\r\n";
  CHECK(stale_images("", "docker build .", broken) == "Dockerfile:1: warning: debian");
  CHECK(stale_images("", "true", broken).empty());
  CHECK(stale_images("", "docker build .", broken + "FROM alpine\nCOPY --from=old /a /a\n") ==
        "Dockerfile:1: warning: debian");
  CHECK(stale_images("", "docker build .", broken + "FROM alpine\n") == "Dockerfile:1: note: debian");
  CHECK(stale_images("", "docker build --target old .", broken + "FROM alpine\n") == "Dockerfile:1: warning: debian");
  CHECK(stale_images("", "docker build .", "FROM debian:9\nFROM debian:13\nRUN apt-get update\n") ==
        "Dockerfile:1: note: debian");
  CHECK(stale_images("", "docker build .", "FROM debian:9\nCOPY list /etc/apt/sources.list\nRUN apt-get update\n")
            .empty());

  const std::string by_argument = "ARG RELEASE=buster\nFROM debian:$RELEASE\nRUN apt-get update\n";
  CHECK(stale_images("", "docker build .", by_argument) == "Dockerfile:2: warning: debian");
  CHECK(stale_images("", "docker build --build-arg RELEASE=trixie .", by_argument).empty());
}

}  // namespace willrun
