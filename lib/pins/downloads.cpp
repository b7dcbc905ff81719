#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"

namespace willrun::pins {
namespace {

/// Without the host and the query.
std::string_view url_path(std::string_view url) { return after(before(url, '?').substr(url.find("://") + 3), '/'); }

/// Whether a word of a file's name is past the product's: its version, its platform or its format.
bool ends_product(std::string_view word) {
  static const Regex detail(
      R"((?:v|r|py|cp|gcc|cuda)?\d.*|(?:linux|win|ubuntu|macos|osx|darwin)(?:\d.*)?|windows|x86|x64|i[36]86|amd64|arm64|aarch64|static|beta|src|tar|tgz|zip|sh|exe)");
  return !is_known(word) || detail.matches_whole(word);
}

/// The words of a file's name up to its version or platform, or as many of them as also name a folder in the address.
/// When they say nothing, as in `v1.2.tar.gz` and `install.sh`, it is the repository, a folder or the site.
std::string product_name(std::string_view url) {
  const std::string address = replace_all(to_lower(url_path(url)), "%20", "-");
  const std::string_view host = before(url.substr(url.find("://") + 3), '/');
  auto folders = split(path::parent(address), '/');
  const bool on_forge = (contains(host, "github") || contains(host, "gitlab")) && folders.size() > 1;
  // A repository's owner has other products too.
  if (on_forge) folders = {folders[1]};
  std::string name;
  std::string confirmed;
  for (const std::string_view word : split_words(path::name(address), "-_.")) {
    if (ends_product(word)) break;
    name.append(name.empty() ? "" : "-").append(word);
    if (std::ranges::any_of(folders, [&](auto folder) { return normalized_name(folder) == name; })) confirmed = name;
  }
  // A system's package has its exact name before its version.
  if (!confirmed.empty() && !is_listed(path::extension(address), ".deb .rpm .whl")) name = confirmed;
  if (!name.empty() && !is_generic_word(name)) return name;
  // The folders below a version's name its platforms.
  const auto is_version = [](std::string_view folder) { return Version::parse(folder).has_value(); };
  folders.erase(std::ranges::find_if(folders, is_version), folders.end());
  const auto labels = split(host, '.');
  if (!on_forge && labels.size() > 1) folders.insert(folders.begin(), labels[labels.size() - 2]);
  const auto telling = std::find_if(folders.rbegin(), folders.rend(), [](std::string_view folder) {
    return !folder.empty() && !is_generic_word(folder) && !ends_product(before(folder, '-'));
  });
  return telling == folders.rend() ? "" : normalized_name(*telling);
}

std::string_view program_of(const Acquisition& command) {
  return without_suffix(path::name(command.words.front()), ".exe");
}

bool verifies(const Acquisition& command) {
  return is_listed(program_of(command), "sha256sum sha512sum sha1sum shasum md5sum gpg gpgv cosign minisign openssl") ||
         contains(program_of(command), "verify") || contains(program_of(command), "checksum");
}

bool unpacks_or_runs(const Acquisition& command) {
  const std::string_view program = program_of(command);
  // `unzip -t` and `unzip -l` only look.
  if (program == "unzip")
    return std::ranges::none_of(command.words, [](auto& word) { return word.starts_with("-t") || word == "-l"; });
  return is_listed(program, "tar 7z gunzip dpkg rpm installer chmod");
}

bool names_same_file(const Acquisition& fetch, const Acquisition& command) {
  return std::ranges::any_of(std::span(command.words).subspan(1), [&](const std::string& word) {
    const std::string_view name = path::name(word);
    if (name.size() < 2 || name.starts_with('-') || !is_known(name)) return false;
    return std::ranges::any_of(fetch.words, [&](auto& other) { return path::name(before(other, '?')) == name; });
  });
}

/// The command after a `|` that follows the download, if it unpacks or runs its input.
Span piped_consumer(Span fetch) {
  static const Regex pipe(R"(^[\s\\]*\|[\s\\]*(?:sudo\s+(?:-\S+\s+)*)?(tar|bsdtar|gunzip|sh|bash|python3?)\b)");
  const std::string_view text = fetch.file->text();
  const std::string_view rest = text.substr(fetch.end());
  const auto match = trim(rest, " \t\r\n\\").starts_with('|') ? pipe.find(rest) : std::nullopt;
  if (!match) return {};
  return Span::of(*fetch.file, static_cast<std::size_t>((*match)[1].data() - text.data()), (*match)[1].size());
}

/// Nowhere when the file is verified, or nothing is seen to unpack or run it.
Span unverified_use(const Acquisition& fetch, std::span<const Acquisition> later, Inventory& into) {
  if (const Span consumer = piped_consumer(fetch.span)) return consumer;
  Span use;
  for (const Acquisition& command : later.first(std::min(later.size(), limits::commands_after_download))) {
    // A list of sums, or a helper's argument, may name the file where we cannot see it.
    if (verifies(command) && (!use || names_same_file(fetch, command))) return {};
    if (!use && unpacks_or_runs(command) && names_same_file(fetch, command)) use = command.span;
  }
  if (!use && later.size() > limits::commands_after_download) {
    into.unknowns.push_back(
        {fetch.span, fmt::format("only the next {} commands are searched for a use of this download",
                                 limits::commands_after_download)});
  }
  return use;
}

}  // namespace

std::vector<std::string_view> fetched_urls(const Strings& words) {
  std::vector<std::string_view> urls;
  if (!is_listed(without_suffix(path::name(words.front()), ".exe"), "curl wget aria2c")) return urls;
  for (const std::string& word : words) {
    if (word.starts_with("https://") || word.starts_with("http://")) urls.emplace_back(word);
  }
  return urls;
}

std::optional<Pin> download_pin(std::string_view url) {
  static const Regex version(
      R"((?:^|[-_/])[vV]?(\d+(?:\.\d+)+(?:\.?(?:dev|post|rc|a|b|p)\d+|-(?:alpha|beta|rc)\.?\d+|[a-w])?|nightly[-_/]20\d\d-?\d\d-?\d\d)(?:$|[-_/.+%]))");
  if (!contains(before(url, '?'), "://")) return std::nullopt;
  const std::string_view address = url_path(url);
  // The file's name may hold the version of a platform or a dependency, but a release's tag is the product's own.
  const std::size_t tag = address.find("/releases/download/");
  auto match = version.find(tag == address.npos ? path::name(address) : address.substr(tag));
  if (!match) match = version.find(address);
  if (!match) return std::nullopt;
  std::string name = product_name(url);
  if (name.empty() || !is_known(name)) return std::nullopt;
  return Pin{.kind = Kind::download,
             .name = std::move(name),
             .version = std::string((*match)[1]),
             .address = std::string(is_known(url) ? url : "")};
}

void find_unverified(std::span<const Acquisition> commands, bool reached, Inventory& into) {
  const Acquisition& fetch = commands.front();
  for (const std::string_view url : fetched_urls(fetch.words)) {
    const auto pin = download_pin(url);
    if (!pin) continue;
    if (const Span use = unverified_use(fetch, commands.subspan(1), into))
      into.unverified.push_back(
          {replace_all(url, unknown_text, "…"), pin->name, pin->version, fetch.span, use, reached});
  }
}

}  // namespace willrun::pins
