#include "app/model/preferences.hpp"

#include <gmock/gmock.h>

#include "app/model/actions.hpp"
#include "app/model/desk.hpp"
#include "io/files.hpp"
#include "support/scenes.hpp"

namespace taut::app {
namespace {

struct Visit {
  explicit Visit(const std::filesystem::path& folder, std::string_view view = "")
      : desk(test::scene_of(R"({"type": "rope"})", "", view)), preferences(folder, desk) {}

  void press(std::initializer_list<const char*> keys) {
    for (const char* key : keys) press_shortcut(desk, key);
    preferences.keep(desk);
  }
  [[nodiscard]] std::string notice() const {
    return desk.session.notices.current().value_or(Notice{}).text;
  }

  Desk desk;
  Preferences preferences;
};

struct Remembering : testing::Test {
  test::TemporaryFolder home;
  std::filesystem::path file = home.path() / "preferences.json";
};

TEST_F(Remembering, TheChoicesOfTwoWindowsBothReachTheNextLaunch) {
  const std::filesystem::path folder = home.path() / "not/yet";
  Visit one(folder);
  Visit other(folder);
  one.press({"Ctrl+T", "F2"});
  other.press({"Ctrl+="});
  const Visit next(folder);
  EXPECT_FALSE(next.desk.session.dark());
  EXPECT_FALSE(next.desk.folds.library);
  EXPECT_TRUE(next.desk.folds.controls);
  EXPECT_EQ(next.desk.zoom, 1.125F);
  EXPECT_FALSE(next.desk.document.lacks(next.desk.session.comparison.authored()));
}

TEST_F(Remembering, AScenesThemeAndAPresentationAreNotPreferences) {
  Visit visit(home.path(), R"("view": {"theme": "light"})");
  visit.press({"F5", "Ctrl+=", "F3"});
  ASSERT_TRUE(visit.desk.presentation);
  EXPECT_FALSE(exists(file));
  visit.press({"F5", "F2"});
  EXPECT_TRUE(Visit(home.path()).desk.session.dark());
}

TEST_F(Remembering, ADamagedFileIsReportedAndSetAside) {
  for (const char* damage : {"", "{\"dark\": fa", "[1]", "\xff\xfe\x01", R"({"text_size": "big"})",
                             R"({"dark": 0})", R"({"text_size": 1e999})"}) {
    write_file(file, damage);
    Visit visit(home.path());
    EXPECT_THAT(visit.notice(), testing::HasSubstr(file.string())) << damage;
    EXPECT_EQ(visit.desk.zoom, 1);
    visit.press({"F2"});
    EXPECT_EQ(read_file(file.string() + ".damaged", 100), damage);
    EXPECT_FALSE(Visit(home.path()).desk.folds.library);
  }
}

TEST_F(Remembering, ASizeIsKeptInRangeAndAnUnknownKeyLasts) {
  write_file(file, R"({"text_size": 1e300, "later": 7})");
  Visit visit(home.path());
  EXPECT_EQ(visit.desk.zoom, Desk::most_zoom);
  visit.press({"F3"});
  EXPECT_THAT(read_file(file, 1000), testing::HasSubstr("\"later\": 7"));
}

TEST_F(Remembering, AFolderThatCannotBeWrittenIsMentionedOnce) {
  Visit visit(write_new_file(home.path() / "a file", ""));
  visit.press({"F2"});
  EXPECT_THAT(visit.notice(), testing::HasSubstr("cannot write"));
  visit.desk.session.notices.dismiss();
  visit.press({"F3"});
  EXPECT_EQ(visit.notice(), "");
}

}  // namespace
}  // namespace taut::app
