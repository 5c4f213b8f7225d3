#include "terminal.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "io/files.hpp"
#include "pages.hpp"

namespace taut::test {

Terminal::Terminal() {
  namespace fs = std::filesystem;
  const fs::path& root = folder_.path();
  const fs::path build = fs::path(TAUT_PROGRAM).parent_path();
  for (const char* name : {"build/sanitized", "docs/gallery", "tools", ".ci", "packaging"})
    fs::create_directories(root / name);
  fs::copy(source_path("docs/scenes"), root / "docs/scenes");
  fs::copy(source_path("dev"), root / "dev");
  fs::copy(source_path("packaging/platforms.sh"), root / "packaging");
  fs::create_symlink(TAUT_PROGRAM, root / "build/taut");
  fs::create_symlink(build / "tests", root / "build/tests");
  fs::create_symlink(build / "tests/test_survive", root / "build/sanitized/sanitized_survive");
  write_file(root / "build/CTestTestfile.cmake", "subdirs(tests)\n");
  write_file(root / "installed file", "");
  write_file(root / "build/install_manifest.txt", "installed file");

  for (const char* name : {"tools/cmake", "tools/cpack", "tools/emcmake", "tools/micromamba",
                           "tools/npm", "build/taut_bench", ".ci/lint"})
    add_script(name, "");
  add_script("tools/dpkg-query", "echo 'installed '");
  add_script("tools/ctest", R"("$TAUT_CTEST" --show-only "$@" | grep 'Total Tests: [1-9]')");
}

void Terminal::add_script(const std::string& name, const std::string& body) {
  write_file(folder_.path() / name, "#!/bin/sh\n" + body + '\n');
  permissions(folder_.path() / name, std::filesystem::perms::owner_all);
}

std::string Terminal::run(const std::string& command) {
  write_file(folder_.path() / "script", fmt::format(R"(set -eo pipefail; cd "${{0%/*}}"
      unset DISPLAY WAYLAND_DISPLAY TAUT_BUILD XDG_CACHE_HOME; export HOME=$PWD PATH=$PWD/build:$PWD/tools:$PATH; exec &>log
      {})",
                                                    command));
  setenv("TAUT_SCRIPT", (folder_.path() / "script").c_str(), 1);
  setenv("TAUT_CTEST", TAUT_CTEST, 1);
  const int status = std::system(R"(bash "$TAUT_SCRIPT" </dev/null)");
  std::string output = read_file(folder_.path() / "log", 1 << 24);
  const bool needed_display =
      WEXITSTATUS(status) == 1 && output.find("cannot open a window") != std::string::npos;
  const bool needed_player =
      WEXITSTATUS(status) == 1 && output.find("lacks the web player") != std::string::npos;
  EXPECT_TRUE(status == 0 || needed_display || needed_player) << command << '\n' << output;
  return output;
}

}  // namespace taut::test
