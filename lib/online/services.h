#pragma once

#include "online/client.h"

/// One function for each service. An `Error` from any of them is the reason for an unknown.
namespace willrun::online {

Answer ask_python_indexes(const Question& question, Client& client);
Answer ask_npm(const Question& question, Client& client);
Answer ask_crates_io(const Question& question, Client& client);
Answer ask_github(const Question& question, Client& client);
Answer ask_download(const Question& question, Client& client);

/// Whether anyone may read `owner/name`. Throws `Error` when GitHub does not say.
bool is_public_repository(const std::string& repository, Client& client);
/// The tag of its latest release, if that is past the question's version. Empty too when GitHub does not say.
std::string newer_on_github(const std::string& repository, const Question& question, Client& client);

}  // namespace willrun::online
