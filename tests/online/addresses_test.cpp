#include "online/addresses.h"

#include "base/error.h"
#include "support/catch.h"

namespace willrun::online {

TEST_CASE("only addresses of the open internet are public", "[online]") {
  for (const char* address : {"0.0.0.0",
                              "10.1.2.3",
                              "100.100.100.200",
                              "127.255.0.1",
                              "169.254.169.254",
                              "172.16.0.0",
                              "172.31.255.255",
                              "192.0.0.192",
                              "192.168.1.1",
                              "198.19.0.1",
                              "224.0.0.1",
                              "255.255.255.255",
                              "168.63.129.16",
                              "::",
                              "::1",
                              "::127.0.0.1",
                              "::ffff:7f00:1",
                              "::ffff:10.0.0.1",
                              "64:ff9b::a00:1",
                              "64:ff9b:1::1",
                              "2002:7f00:1::",
                              "2001::1",
                              "fd00:ec2::254",
                              "fe80::1",
                              "fe80::1%eth0",
                              "ff02::1",
                              "010.0.0.1",
                              "example.com",
                              ""}) {
    CAPTURE(address);
    CHECK_FALSE(is_public_address(address));
  }
  for (const char* address : {"9.255.255.255", "11.0.0.0", "100.128.0.0", "172.15.255.255", "172.32.0.0",
                              "168.63.129.17", "::ffff:11.0.0.1", "64:ff9b::b00:1", "2a00::1", "2001:200::1"}) {
    CAPTURE(address);
    CHECK(is_public_address(address));
  }
}

TEST_CASE("a local name is known without looking it up", "[online]") {
  for (const char* host : {"localhost", "a.localhost", "metadata", "metadata.google.internal", "nas.local", "::1"}) {
    CAPTURE(host);
    CHECK_FALSE(may_be_public(host));
  }
  CHECK(may_be_public("localhost.example.com"));
  CHECK(may_be_public("11.0.0.1"));
}

TEST_CASE("an address is https, with a plain host and no credentials", "[online]") {
  for (const char* text : {"http://a.example/x",
                           "file:///etc/passwd",
                           "-K/x",
                           "https:/a.example",
                           "https:///x",
                           "https://u:p@a.example/",
                           "https://a.example\\@b.example/",
                           "https://a.example\\.b.example/",
                           "https://2130706433/",
                           "https://0x7f.1/",
                           "https://0177.0.0.1/",
                           "https://127.1/",
                           "https://1.2.3.0x4/",
                           "https://%6cocalhost/",
                           "https://①.example/",
                           "https://{a,b}.example/",
                           "https://[a.example]/",
                           "https://[fe80::1%25eth0]/",
                           "https://::1/",
                           "https://a.example:0/",
                           "https://a.example:65536/",
                           "https://-a.example/",
                           "https://a.example/\x01.zip"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_url(text), Error);
  }
  CHECK(parse_url("HTTPS://A.Example.:443?q=a@b#part").text() == "https://a.example/?q=a@b");
  CHECK(parse_url("https://[2A00::1]:8443/a b\r\n").text() == "https://[2a00::1]:8443/a%20b%0D%0A");
  CHECK(parse_url("https://a.example#@b.example").host == "a.example");
}

TEST_CASE("a redirect is read as relative to its page, by the same rules", "[online]") {
  const Url from = parse_url("https://a.example:8443/x/y?z=/1");
  CHECK(redirected(from, "w").text() == "https://a.example:8443/x/w");
  CHECK(redirected(from, "/w").text() == "https://a.example:8443/w");
  CHECK(redirected(from, "?w").text() == "https://a.example:8443/x/y?w");
  CHECK(redirected(from, "//b.example/w").text() == "https://b.example/w");
  CHECK(redirected(from, "@b.example").host == "a.example");
  CHECK_THROWS_AS(redirected(from, "http://a.example/"), Error);
  CHECK_THROWS_AS(redirected(from, "//user@b.example/"), Error);
}

}  // namespace willrun::online
