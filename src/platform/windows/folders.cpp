#include "platform/folders.hpp"

#include <windows.h>
// Must come after windows.h.
#include <shlobj.h>

#include <string>

namespace taut {
namespace {

namespace fs = std::filesystem;

fs::path known_folder(REFKNOWNFOLDERID id) {
  wchar_t* name = nullptr;
  const bool found = SHGetKnownFolderPath(id, KF_FLAG_DEFAULT, nullptr, &name) == S_OK;
  fs::path folder = found ? fs::path(name) : working_folder();
  CoTaskMemFree(name);
  return folder;
}

}  // namespace

fs::path home_folder() {
  return known_folder(FOLDERID_Profile);
}

fs::path config_folder() {
  return known_folder(FOLDERID_RoamingAppData) / "Taut";
}

fs::path state_folder() {
  return known_folder(FOLDERID_LocalAppData) / "Taut";
}

fs::path pictures_folder() {
  return known_folder(FOLDERID_Pictures);
}

fs::path documents_folder() {
  return known_folder(FOLDERID_Documents);
}

fs::path system_temporary_folder() {
  std::error_code ignored;
  return fs::temp_directory_path(ignored);
}

fs::path program_folder() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return fs::path(name).parent_path();
}

}  // namespace taut
