#include "io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "io/errors.hpp"

namespace taut {
namespace fs = std::filesystem;
namespace {

std::string last_error() {
  return std::generic_category().message(errno);
}

struct CloseFile {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

// A pipe or a device has no size to check beforehand, and may have no end.
constexpr std::size_t max_piped_bytes = std::size_t{64} << 20;

std::string path_of(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

// A file that vanishes with the process, even a killed one, until it is given a name. Null where
// the system has no such files.
std::FILE* open_nameless_in(const fs::path& folder) {
  const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0) return nullptr;
  std::FILE* stream = access(path_of(file).c_str(), F_OK) == 0 ? fdopen(file, "wb") : nullptr;
  if (stream == nullptr) close(file);
  return stream;
}

// Tries names beside `target` until claim() takes one. Empty, with errno set, if it cannot.
template <typename Claim>
fs::path claim_temporary(const fs::path& target, const Claim& claim) {
  for (int attempt = 0;; ++attempt) {
    fs::path name = target.parent_path() / fmt::format(".taut-{}-{}.tmp", getpid(), attempt);
    if (claim(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: cannot read it: {}", path.string(), cause));
  };
  const auto too_long = [&] {
    return refuse(fmt::format("it is larger than the limit of {} MB", max_bytes >> 20));
  };
  const std::unique_ptr<std::FILE, CloseFile> stream(std::fopen(path.c_str(), "rbe"));
  if (!stream) throw refuse(last_error());

  std::string bytes;
  std::error_code no_size;  // a pipe has none
  if (const auto size = fs::file_size(path, no_size); !no_size) {
    if (size > max_bytes) throw too_long();
    bytes.reserve(size);
  } else {
    max_bytes = std::min(max_bytes, max_piped_bytes);
  }
  std::array<char, 1 << 16> block{};
  while (std::feof(stream.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
    if (std::ferror(stream.get()) != 0) throw refuse(last_error());
    if (bytes.size() > max_bytes) throw too_long();
  }
  return bytes;
}

SafeFile::SafeFile(fs::path path, bool replaces) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  // A standard stream that the shell has sent to a file must be added to, not replaced.
  const bool is_stream = path_.native().starts_with("/dev/std") || path_.parent_path() == "/dev/fd";
  if (is_stream || (fs::exists(status) && !fs::is_regular_file(status))) {
    stream_ = std::fopen(path_.c_str(), "abe");
    if (stream_ == nullptr) fail();
    return;
  }
  // A rename would replace even a file that its owner has made read-only.
  if (replaces && fs::exists(status) && faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0)
    fail();
  target_ = fs::weakly_canonical(path_, error);
  if (error || target_.empty()) target_ = fs::path(".") / path_;
  stream_ = open_nameless_in(target_.has_parent_path() ? target_.parent_path() : ".");
  if (stream_ == nullptr) {
    temporary_ = claim_temporary(target_, [&](const char* name) {
      stream_ = std::fopen(name, "wbxe");
      return stream_ != nullptr;
    });
    if (temporary_.empty()) fail();
  }
  if (fs::exists(status)) fchmod(fileno(stream_), static_cast<mode_t>(status.permissions()));
}

SafeFile::~SafeFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void SafeFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void SafeFile::commit() {
  close();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

fs::path SafeFile::commit_as_new() {
  if (target_.empty()) {
    close();
    return path_;
  }
  // Creating the name exclusively claims it, even against another program that wants the same one.
  const fs::path wanted = path_;
  for (int number = 2;; ++number) {
    const std::unique_ptr<std::FILE, CloseFile> claim(std::fopen(path_.c_str(), "wbxe"));
    if (claim) break;
    if (errno != EEXIST) fail();
    path_.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  target_ = path_;
  try {
    commit();
  } catch (const SystemError&) {
    unlink(path_.c_str());
    throw;
  }
  return path_;
}

void SafeFile::close() {
  if (std::fflush(stream_) != 0) fail();
  if (!target_.empty() && fsync(fileno(stream_)) != 0) fail();
  if (!target_.empty() && temporary_.empty()) {
    const std::string nameless = path_of(fileno(stream_));
    temporary_ = claim_temporary(target_, [&](const char* name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
    if (temporary_.empty()) fail();
  }
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
}

void SafeFile::fail() const {
  throw SystemError(fmt::format("{}: cannot write it: {}", path_.string(), last_error()));
}

void write_file(const fs::path& path, std::string_view bytes) {
  SafeFile file(path);
  file.write(bytes);
  file.commit();
}

fs::path write_new_file(const fs::path& path, std::string_view bytes) {
  SafeFile file(path, /*replaces=*/false);
  file.write(bytes);
  return file.commit_as_new();
}

}  // namespace taut
