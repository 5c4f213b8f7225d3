#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace taut {

// Throws InputError if the file cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// Writes to a temporary file beside `path`, which commit() renames over it. Without a commit, the
// temporary file goes and an old file stays as it was. A device or a pipe is written directly.
// Failures throw SystemError.
class SafeFile {
 public:
  explicit SafeFile(std::filesystem::path path, bool replaces = true);
  SafeFile(const SafeFile&) = delete;
  SafeFile& operator=(const SafeFile&) = delete;
  ~SafeFile();

  void write(std::string_view bytes);
  void commit();

  // Like commit(), but never replaces a file: NAME.EXT gives way to NAME-2.EXT and so on.
  // Returns the path that it took.
  std::filesystem::path commit_as_new();

 private:
  void close();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;       // as the user gave it
  std::filesystem::path target_;     // with symbolic links followed; empty when writing directly
  std::filesystem::path temporary_;  // empty while the file has no name, and once committed
  std::FILE* stream_ = nullptr;
};

// Replaces the file whole, or not at all.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// Writes `path`, or a numbered neighbour if that exists. Returns the path that it took.
std::filesystem::path write_new_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace taut
