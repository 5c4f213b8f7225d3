#include <fmt/format.h>
#include <gmock/gmock.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "cli/program.hpp"

namespace taut::test {
namespace {

namespace fs = std::filesystem;

// Every kind of file that `taut run` writes is there already, and must stay as it is.
class Failures : public Program {
 protected:
  static constexpr std::array kinds{"save", "trace", "csv", "png", "gif",
                                    "mp4",  "glb",   "obj", "plot"};

  void SetUp() override {
    for (const char* kind : kinds) write(kind, "precious");
  }

  static std::string command_writing(std::string_view kind) {
    return fmt::format("run rope --steps 4 --size 160x120 --{0} {0}", kind);
  }

  void expect_files_unchanged() {
    EXPECT_THAT(files(), testing::UnorderedElementsAreArray(kinds));
    for (const char* kind : kinds) EXPECT_EQ(read(kind), "precious") << kind;
  }

  // Drops root's capability to bypass file permissions.
  static void obey_permissions() { prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); }

  // The position in one of its files in the folder shows that it is part of the way through.
  void wait_until_it_writes(pid_t process) {
    for (int wait = 0; wait < 9000; ++wait) {
      std::error_code error;
      for (const auto& open : fs::directory_iterator(fmt::format("/proc/{}/fd", process), error)) {
        if (fs::read_symlink(open, error).parent_path() != fs::canonical(folder())) continue;
        if (const auto size = fs::file_size(open, error); !error && size > 0) return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    ADD_FAILURE() << "it wrote nothing";
  }
};

// A limit on a file's size fails a write part of the way through, as a full disk does.
TEST_F(Failures, AFullDiskChangesNoFile) {
  for (const char* kind : kinds) {
    const Exit exit = finish(start(command_writing(kind), [] {
      const rlimit limit{300, 300};
      setrlimit(RLIMIT_FSIZE, &limit);
    }));
    EXPECT_EQ(exit.status, 1) << kind;
    EXPECT_THAT(exit.err, testing::HasSubstr(std::string(kind) + ": cannot write it"));
  }
  expect_files_unchanged();
  EXPECT_THAT(taut("run rope --steps 1 --save /dev/full").err, testing::HasSubstr("No space left"));
}

TEST_F(Failures, AReadOnlyFolderOrFileIsNamedAndLeftAlone) {
  const auto expect_denied = [&](const std::string& kind) {
    const Exit exit = finish(start(command_writing(kind), obey_permissions));
    EXPECT_EQ(exit.status, 1) << kind;
    EXPECT_THAT(exit.err, testing::HasSubstr(kind + ": cannot write it: Permission denied"));
  };
  fs::permissions(folder(), fs::perms::owner_write, fs::perm_options::remove);
  for (const char* kind : {"save", "gif", "glb", "frames"}) expect_denied(kind);
  fs::permissions(folder(), fs::perms::owner_all);
  fs::permissions(folder() / "save", fs::perms::owner_read);
  expect_denied("save");
  expect_files_unchanged();
}

TEST_F(Failures, CtrlCOrAKillChangesNoFileAndLeavesNone) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const pid_t process =
        start("run rope --seconds 600 --size 64x48 --save save --trace trace --gif gif --mp4 mp4");
    wait_until_it_writes(process);
    kill(process, signal);
    EXPECT_EQ(finish(process).status, -signal);
    expect_files_unchanged();
  }
}

TEST_F(Failures, WhatAKilledExportLeftDoesNotBlockTheNext) {
  fs::create_directories(folder() / "frames" / ".taut-1-frames-0.tmp");
  EXPECT_EQ(taut(command_writing("frames")).status, 0);
  EXPECT_TRUE(fs::exists(folder() / "frames" / "frame-00000.png"));
}

}  // namespace
}  // namespace taut::test
