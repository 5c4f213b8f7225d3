#include "platform/files.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>

namespace taut {

FileHandle open_stream(const std::filesystem::path& path, const std::string& mode) {
  if (path == "-" && mode == "a")
    return FileHandle(fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb"));
  return FileHandle(std::fopen(path.c_str(), (mode + "be").c_str()));
}

bool flush_to_disk(std::FILE* file) {
  return std::fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool try_lock_file(std::FILE* file) {
  return flock(fileno(file), LOCK_EX | LOCK_NB) == 0;
}

void copy_permissions(const std::filesystem::path& from, std::FILE* to) {
  if (struct stat old{}; stat(from.c_str(), &old) == 0) fchmod(fileno(to), old.st_mode & 07777);
}

bool is_writable(const std::filesystem::path& path) {
  return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

bool is_open_stream(const std::filesystem::path& path) {
  return path == "-" || path.native().starts_with("/dev/std") || path.parent_path() == "/dev/fd";
}

bool stderr_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

Utf8Conversion convert_to_utf8(std::string bytes, const char* encoding) {
  std::string text(bytes.size() / 2 * 3, '\0');
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return {};
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return {.text = std::move(text), .supported = true, .complete = in_left == 0};
}

}  // namespace taut
