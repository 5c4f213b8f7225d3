#include "app/model/file_browser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/model/preferences.hpp"
#include "io/text.hpp"

namespace taut::app {
namespace {

namespace fs = std::filesystem;

bool entry_less(const FileBrowser::Entry& a, const FileBrowser::Entry& b) {
  if (a.is_folder != b.is_folder) return a.is_folder;
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::lexicographical_compare(a.name, b.name, {}, lower, lower);
}

}  // namespace

bool has_extension(const fs::path& path, std::span<const std::string> extensions) {
  return std::ranges::any_of(extensions, [&](const std::string& extension) {
    return equal_ignoring_case(path.extension().string(), extension);
  });
}

FileBrowser::FileBrowser(FileRequest request)
    : name(request.name), request_(std::move(request)), folder_(working_folder()) {
  enter(request_.folder);
}

void FileBrowser::enter(const fs::path& folder) {
  std::error_code failure;
  const fs::path canonical = fs::canonical(folder, failure);
  std::vector<Entry> found;
  fs::directory_iterator file =
      failure ? fs::directory_iterator() : fs::directory_iterator(canonical, failure);
  for (; !failure && file != fs::directory_iterator(); file.increment(failure)) {
    std::error_code ignored;
    Entry entry{file->path().filename().string(), file->is_directory(ignored)};
    if (!entry.name.starts_with('.') &&
        (entry.is_folder || has_extension(entry.name, request_.extensions)))
      found.push_back(std::move(entry));
  }
  if (failure) {
    error = fmt::format("Cannot read {}: {}.", folder.string(), failure.message());
    return;
  }
  std::ranges::sort(found, entry_less);
  folder_ = canonical;
  entries_ = std::move(found);
  error.clear();
}

fs::path FileBrowser::path() const {
  const bool from_home = name == "~" || name.starts_with("~/");
  fs::path full_path =
      from_home ? fs::path(home_folder().string() + name.substr(1)) : folder_ / name;
  const std::vector<std::string>& extensions = request_.extensions;
  std::error_code ignored;
  if (request_.saves && !extensions.empty() && !has_extension(full_path, extensions) &&
      full_path.has_filename() && !fs::is_directory(full_path, ignored)) {
    full_path += extensions.front();
  }
  return full_path;
}

bool FileBrowser::confirm() {
  error.clear();
  confirming_overwrite = false;
  const fs::path chosen = path();
  std::error_code ignored;
  if (fs::is_directory(chosen, ignored) || name.ends_with('/')) {
    enter(chosen);
    if (error.empty()) name.clear();
    return false;
  }
  confirming_overwrite = request_.saves && fs::exists(chosen, ignored);
  return !confirming_overwrite;
}

}  // namespace taut::app
