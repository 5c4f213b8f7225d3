// Checks the source tree against docs/architecture.md.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "pages.hpp"

namespace taut::test {
namespace {

// Paths relative to src/: of the files ("physics/step.cpp"), or of the folders ("physics/").
std::vector<std::string> source_tree(bool folders) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("src"))) {
    const std::string path = entry.path().lexically_relative(source_path("src"));
    if (entry.is_directory() ? folders : !folders && path.ends_with("pp"))
      paths.push_back(folders ? path + '/' : path);
  }
  return paths;
}

std::vector<std::string> folders_on_the_page() {
  return all_between(text_of("docs/architecture.md"), "\n| `", "`");
}

TEST(Architecture, ThePageDescribesEveryFolder) {
  std::vector<std::string> folders = source_tree(true);
  std::erase_if(folders, [](const std::string& folder) {  // a feature's are named after the layers
    return folder.starts_with("features/") && std::ranges::count(folder, '/') > 2;
  });
  EXPECT_THAT(folders_on_the_page(), testing::IsSupersetOf(folders));
}

TEST(Architecture, ThePictureOfAStepHasTheStagesOfItsFunctionInOrder) {
  const std::string loop = all_between(text_of("src/physics/step.cpp"), "++done_) {", "}").at(0);
  std::vector<std::string> drawn = all_between(text_of("docs/step.svg"), R"(class="stage">)", "<");
  for (std::string& stage : drawn) stage += "();";
  EXPECT_EQ(drawn.size(), 10);
  EXPECT_EQ(drawn, words_of(loop));
}

TEST(Architecture, EachTestThatIsTooSlowToSanitizeExists) {
  for (const std::string& line : lines_of(text_of("tests/too-slow-to-sanitize.txt"))) {
    if (line.starts_with('#')) continue;
    const std::size_t first = line.find('.');
    const std::size_t last = line.rfind('.');
    std::string source;
    for (const auto& file :
         std::filesystem::directory_iterator(source_path("tests/" + line.substr(0, first)))) {
      if (file.is_regular_file()) source += text_of(file.path());
    }
    std::erase_if(source, [](char c) { return c == ' ' || c == '\n'; });
    const std::string name = line.ends_with('*') ? "" : line.substr(last + 1) + ")";
    EXPECT_NE(source.find("(" + line.substr(first + 1, last - first - 1) + "," + name),
              std::string::npos)
        << line;
  }
}

TEST(Architecture, NoLayerOrFolderOfThePhysicsIncludesOneThatComesAfterIt) {
  const std::vector<std::string> order = folders_on_the_page();
  const auto rank = [&](const std::string& path) {
    std::size_t slash = path.find('/');
    if (path.starts_with("physics/") && path.rfind('/') > slash) slash = path.find('/', slash + 1);
    return std::ranges::find(order, path.substr(0, slash + 1)) - order.begin();
  };
  for (const std::string& file : source_tree(false)) {
    for (const std::string& header : all_between(text_of("src/" + file), "#include \"", "\"")) {
      if (!std::filesystem::exists(source_path("src/" + header)) && !header.starts_with('.'))
        continue;  // generated, or a library's
      EXPECT_LE(rank(header), rank(file)) << file << " includes " << header;
    }
  }
}

TEST(Architecture, PhysicsIncludesNoIoAndTheAppModelNoGui) {
  const std::array<std::pair<std::string_view, std::vector<std::string>>, 3> bans{{
      {"physics/", {"<filesystem", "<fstream", "<iostream", "<nlohmann", "<glad", "<GLFW"}},
      {"app/model/", {"<imgui", "<GLFW", "\"app/panels", "\"app/shell", "\"app/widgets"}},
      {"app/tools/", {"<imgui", "<GLFW", "\"app/panels", "\"app/shell", "\"app/widgets"}},
  }};
  for (const std::string& file : source_tree(false)) {
    for (const auto& [folder, headers] : bans) {
      if (!file.starts_with(folder)) continue;
      const std::string text = text_of("src/" + file);
      for (const std::string& header : headers)
        EXPECT_EQ(text.find("#include " + header), std::string::npos) << file << ": " << header;
    }
  }
}

// The folder at a depth of a path: of "features/vehicle/app/driving.cpp", 1 gives "vehicle/".
std::string folder_at(std::string path, int depth) {
  for (int i = 0; i < depth; ++i) path.erase(0, path.find('/') + 1);
  return path.substr(0, path.find('/') + 1);
}

std::vector<std::string> own_includes(const std::string& file) {
  std::vector<std::string> headers = all_between(text_of("src/" + file), "#include \"", "\"");
  std::erase_if(headers, [](const std::string& header) {
    return !std::filesystem::exists(source_path("src/" + header));
  });
  return headers;
}

TEST(Architecture, OnlyAFeatureIncludesItsHeaders) {
  for (const std::string& file : source_tree(false)) {
    for (const std::string& header : own_includes(file)) {
      if (!header.starts_with("features/")) continue;
      EXPECT_THAT(file, testing::StartsWith("features/" + folder_at(header, 1))) << header;
    }
  }
}

TEST(Architecture, AFeaturesSubfolderIncludesNoLaterLayer) {
  const std::vector<std::string> order = folders_on_the_page();
  const auto rank = [&](const std::string& path) {
    return std::ranges::find(order, folder_at(path, path.starts_with("features/") ? 2 : 0)) -
           order.begin();
  };
  for (const std::string& file : source_tree(false)) {
    if (!file.starts_with("features/")) continue;
    EXPECT_LT(rank(file), std::ssize(order)) << file << " is in no layer's subfolder";
    for (const std::string& header : own_includes(file))
      EXPECT_LE(rank(header), rank(file)) << file << " includes " << header;
  }
}

}  // namespace
}  // namespace taut::test
