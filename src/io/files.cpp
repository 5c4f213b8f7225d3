#include "io/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "io/errors.hpp"
#include "platform/folders.hpp"

namespace taut {
namespace fs = std::filesystem;
namespace {

std::string last_error() {
  return std::generic_category().message(errno);
}

void remove_quietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove(path, ignored);
}

// A pipe or a device has no size to check beforehand, and may have no end.
constexpr std::size_t max_piped_bytes = std::size_t{64} << 20;

}  // namespace

void throw_write_error(const fs::path& path, std::string_view cause) {
  throw SystemError(fmt::format("{}: cannot write it: {}", path.string(), cause));
}

fs::path temporary_name(const fs::path& folder) {
  std::random_device random;
  return folder / fmt::format(".taut-{:08x}{:08x}.tmp", random(), random());
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: cannot read it: {}", path.string(), cause));
  };
  const auto too_long = [&] {
    return refuse(fmt::format("it is larger than the limit of {} MB", max_bytes >> 20));
  };
  const FileHandle stream = open_stream(path, "r");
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

AtomicFile::AtomicFile(fs::path path, bool replaces) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  // A standard stream that the shell has sent to a file must be added to, not replaced.
  if (is_open_stream(path_) || (fs::exists(status) && !fs::is_regular_file(status))) {
    stream_ = open_stream(path_, "a");
    if (!stream_) fail();
    return;
  }
  // A rename would replace even a file that its owner has made read-only.
  if (replaces && fs::exists(status) && !is_writable(path_)) fail();
  target_ = fs::weakly_canonical(path_, error);
  if (error || target_.empty()) target_ = fs::path(".") / path_;
  stream_ = open_scratch();
}

FileHandle AtomicFile::open_scratch() const {
  const fs::path name =
      temporary_name(target_.empty() ? system_temporary_folder() : target_.parent_path());
  FileHandle file = create(name);
  remove_quietly(name);
  return file;
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail();
}

void AtomicFile::commit() {
  if (target_.empty()) {
    if (std::fclose(stream_.release()) != 0) fail();
    return;
  }
  const fs::path name = temporary_name(target_.parent_path());
  FileHandle file = create(name);
  try {
    copy(stream_.get(), file.get());
    stream_.reset();
    if (!flush_to_disk(file.get()) || std::fclose(file.release()) != 0) fail();
    std::error_code error;
    fs::rename(name, target_, error);
    if (error) throw_write_error(path_, error.message());
  } catch (const SystemError&) {
    remove_quietly(name);
    throw;
  }
}

fs::path AtomicFile::commit_as_new() {
  if (target_.empty()) {
    commit();
    return path_;
  }
  // An exclusive create reserves the name, even if another process tries the same one.
  const fs::path wanted = path_;
  for (int number = 2; !open_stream(path_, "wx"); ++number) {
    if (errno != EEXIST) fail();
    path_.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  target_ = path_;
  try {
    commit();
  } catch (const SystemError&) {
    remove_quietly(path_);
    throw;
  }
  return path_;
}

// It gets the permissions of the file that it will replace.
FileHandle AtomicFile::create(const fs::path& name) const {
  FileHandle file = open_stream(name, "w+x");
  if (!file) fail();
  copy_permissions(target_, file.get());
  return file;
}

void AtomicFile::copy(std::FILE* from, std::FILE* to) const {
  if (std::fseek(from, 0, SEEK_SET) != 0) fail();
  std::array<char, 1 << 16> block{};
  while (std::feof(from) == 0) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), from);
    if (std::ferror(from) != 0 || std::fwrite(block.data(), 1, size, to) != size) fail();
  }
}

void AtomicFile::fail() const {
  throw_write_error(path_, last_error());
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

fs::path write_new_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path, /*replaces=*/false);
  file.write(bytes);
  return file.commit_as_new();
}

}  // namespace taut
