#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

// What std::filesystem and <cstdio> leave to the system. A call that fails sets errno.
namespace taut {

struct CloseFile {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

// As std::fopen, but binary, and not inherited by child processes. To append to "-" is to write
// to standard output.
FileHandle open_stream(const std::filesystem::path& path, const std::string& mode);

// Returns when all that was written is on the disk.
bool flush_to_disk(std::FILE* file);

// An exclusive lock, without waiting. It lasts until the file is closed or the process ends.
bool try_lock_file(std::FILE* file);

// Does nothing if `from` does not exist.
void copy_permissions(const std::filesystem::path& from, std::FILE* to);

bool is_writable(const std::filesystem::path& path);

// Whether `path` names a stream that this process has open, as /dev/stdout and "-" do.
bool is_open_stream(const std::filesystem::path& path);

bool stderr_is_terminal();

struct Utf8Conversion {
  std::string text;  // up to the first invalid code unit
  bool supported = false;
  bool complete = false;
};

// From "UTF-16" or "UTF-32". The byte-order mark gives the order, and is dropped.
Utf8Conversion convert_to_utf8(std::string bytes, const char* encoding);

}  // namespace taut
