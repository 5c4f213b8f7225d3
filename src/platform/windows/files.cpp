#include "platform/files.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <cstring>
#include <system_error>

namespace taut {
namespace {

HANDLE handle_of(std::FILE* file) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

void set_errno_from_last_error() {
  const std::error_code error(static_cast<int>(GetLastError()), std::system_category());
  const std::error_condition cause = error.default_error_condition();
  errno = cause.category() == std::generic_category() ? cause.value() : EIO;
}

}  // namespace

// The C library's fopen would stop an open file being renamed or removed.
FileHandle open_stream(const std::filesystem::path& path, const std::string& mode) {
  if (path == "-" && mode == "a") return FileHandle(_fdopen(_dup(_fileno(stdout)), "wb"));
  const auto has = [&](char letter) { return mode.find(letter) != std::string::npos; };
  DWORD access = has('r') ? GENERIC_READ : GENERIC_WRITE;
  if (has('+')) access = GENERIC_READ | GENERIC_WRITE;
  DWORD creation = has('r') ? OPEN_EXISTING : OPEN_ALWAYS;
  if (has('w')) creation = has('x') ? CREATE_NEW : CREATE_ALWAYS;
  HANDLE file =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, creation, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    set_errno_from_last_error();
    return nullptr;
  }
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(file),
                                         _O_BINARY | _O_NOINHERIT | (has('a') ? _O_APPEND : 0));
  return FileHandle(_fdopen(descriptor, (mode.substr(0, has('+') ? 2 : 1) + 'b').c_str()));
}

bool flush_to_disk(std::FILE* file) {
  return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool try_lock_file(std::FILE* file) {
  OVERLAPPED start{};
  if (LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                 &start) != 0)
    return true;
  set_errno_from_last_error();
  return false;
}

// A new file inherits its folder's access list.
void copy_permissions(const std::filesystem::path& /*from*/, std::FILE* /*to*/) {}

bool is_writable(const std::filesystem::path& path) {
  constexpr int write_access = 2;
  return _waccess(path.c_str(), write_access) == 0;
}

bool is_open_stream(const std::filesystem::path& path) {
  return path == "-" || _wcsicmp(path.c_str(), L"NUL") == 0;
}

bool stderr_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stderr), &mode) != 0 &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

// Windows converts UTF-16 alone.
Utf8Conversion convert_to_utf8(std::string bytes, const char* encoding) {
  if (std::strcmp(encoding, "UTF-16") != 0) return {};
  if (bytes.starts_with("\xFE\xFF"))
    _swab(bytes.data(), bytes.data(), static_cast<int>(bytes.size()));
  std::wstring units(bytes.size() / 2 - 1, L'\0');
  std::memcpy(units.data(), bytes.data() + 2, 2 * units.size());
  std::string text(3 * units.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units.data(),
                                  static_cast<int>(units.size()), text.data(),
                                  static_cast<int>(text.size()), nullptr, nullptr));
  const bool complete = bytes.size() % 2 == 0 && text.empty() == units.empty();
  return {.text = std::move(text), .supported = true, .complete = complete};
}

}  // namespace taut
