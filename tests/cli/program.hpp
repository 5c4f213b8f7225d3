#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <set>
#include <string>
#include <vector>

#include "io/value.hpp"
#include "support/scenes.hpp"

namespace taut::test {

struct Exit {
  int status = 0;  // or minus the signal that ended it
  std::string out;
  std::string err;
};

// Runs the built program with no display, in a folder of its own.
class Program : public testing::Test {
 protected:
  // `arguments` is split at spaces; no shell is involved. `prepare` runs in the new process.
  pid_t start(const std::string& arguments, const std::function<void()>& prepare = {});
  Exit finish(pid_t process);
  Exit taut(const std::string& arguments) { return finish(start(arguments)); }

  // The summary of `taut run ARGUMENTS`, which must succeed.
  Value run(const std::string& arguments);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
  void write(const std::string& name, std::string_view text);
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::set<std::string> files() const;

 private:
  TemporaryFolder folder_;
  TemporaryFolder streams_;
};

std::vector<std::string> split(const std::string& text, char separator);

}  // namespace taut::test
