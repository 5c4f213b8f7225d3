#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cli/program.hpp"
#include "support/program_path.hpp"

namespace taut::test {
namespace {

using OutputNames = Program;
using Tables = Program;

TEST_F(OutputNames, OfAnotherFormatAreRefusedByEveryFlag) {
  for (const char* flag :
       {"trace", "csv", "png", "gif", "mp4", "frames", "glb", "obj", "plot", "table", "save"}) {
    const Exit exit = taut(fmt::format("run pendulum --steps 1 --{} a.PDF", flag));
    EXPECT_EQ(exit.status, 2) << flag;
    EXPECT_THAT(exit.err, testing::HasSubstr(fmt::format("a.PDF: --{} writes", flag)));
  }
  for (const char* command :
       {"run pendulum --steps 1 --png a.svg", "run pendulum --steps 1 --glb a.gltf",
        "sweep pendulum --steps 1 --vary world.damping=0 --measure world.energy --plot a.csv",
        "throw --speed 9 --angle 9 --csv a.xlsx", "aim --speed 9 --target 1,1 --report a.pdf"}) {
    EXPECT_EQ(taut(command).status, 2) << command;
  }
  EXPECT_THAT(files(), testing::IsEmpty());
  run("pendulum --steps 1 --csv a.txt --trace b.json --save c.taut");
}

TEST_F(Tables, ATheoryLineWithNoValueIsReported) {
  for (const char* command :
       {"run pendulum", "sweep pendulum --vary world.damping=0,1 --measure world.energy"}) {
    const Exit exit =
        taut(fmt::format("{} --steps 1 --plot a.svg --theory pendulum.break_force", command));
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.err, testing::HasSubstr("pendulum.break_force is not set to a number"));
  }
}

TEST_F(OutputNames, ADashIsStandardOutputForTextAlone) {
  for (const auto& [command, start] : {std::pair{"run pendulum --steps 1 --csv", "t,world.energy"},
                                       {"run pendulum --steps 1 --trace", R"({"t":0,)"},
                                       {"run pendulum --steps 1 --save", "{"},
                                       {"run pendulum --steps 1 --obj", "#"},
                                       {"throw --speed 9 --angle 9 --csv", "t,x,y"},
                                       {"aim --speed 9 --target 1,1 --report", "<!DOCTYPE"}}) {
    ASSERT_EQ(taut(fmt::format("{} file", command)).status, 0) << command;
    const std::string printed = taut(fmt::format("{} -", command)).out;
    EXPECT_THAT(printed, testing::StartsWith(start));
    EXPECT_EQ(printed, read("file")) << command;
  }
  EXPECT_THAT(taut("run pendulum --steps 1 --table -").out, testing::StartsWith("| pane"));
  EXPECT_THAT(taut("run pendulum --steps 1 --plot -").out, testing::EndsWith("</svg>\n"));
  for (const char* flags :
       {"--png -", "--gif -", "--mp4 -", "--glb -", "--frames -", "--csv - --trace -"})
    EXPECT_EQ(taut(fmt::format("run pendulum --steps 1 {}", flags)).status, 2) << flags;
  EXPECT_THAT(files(), testing::ElementsAre("file"));
}

TEST_F(Tables, EveryOneTakesUnitsAndDecimalCommas) {
  const auto printed = [&](const std::string& command) {
    return taut(command + " --units --decimal-comma").out;
  };
  EXPECT_THAT(printed("run pendulum --steps 1 --csv - --measure pendulum.height --measure "
                      "pendulum.acceleration_y --measure pendulum.stretch"),
              testing::StartsWith("t (s);pendulum.height (m);pendulum.acceleration_y (m/s^2);"
                                  "pendulum.stretch\n0;-0,495"));
  EXPECT_THAT(printed("sweep pendulum --steps 1 --vary world.gravity.y=-1.5 --measure pendulum.x"),
              testing::StartsWith("world.gravity.y (m/s^2);pendulum.x (m)\n-1,5;0,85"));
  EXPECT_THAT(printed("throw --speed 9 --angle 9 --csv -"), testing::StartsWith("t (s);x (m);"));
  EXPECT_THAT(printed("throw --speed 9.5 --angle 9:9:1 --csv -"),
              testing::AllOf(testing::StartsWith("speed (m/s);angle (deg);"),
                             testing::HasSubstr("\n9,5;9;")));
  printed("run pendulum --steps 1 --table a.csv --csv b.tsv");
  EXPECT_THAT(read("a.csv"), testing::HasSubstr(";xpbd;16,7;"));
  EXPECT_THAT(read("b.tsv"), testing::StartsWith("t (s)\tworld.energy (J)\t"));
  EXPECT_EQ(taut("run pendulum --steps 1 --units").status, 2);
}

TEST_F(Tables, APlotIsAnSvgIfItIsSoNamed) {
  run("pendulum --seconds 1 --plot a.svg --measure pendulum.velocity_x --against pendulum.x "
      "--theory g/2");
  EXPECT_THAT(read("a.svg"),
              testing::AllOf(testing::StartsWith("<?xml"), testing::HasSubstr("g/2: 4.905 m/s"),
                             testing::HasSubstr("Position along x of pendulum (m)")));
  const Exit exit = taut(
      "sweep pendulum --seconds 1 --vary world.solver=xpbd,verlet --vary world.damping=0,1 "
      "--measure pendulum.tension:max --plot b.svg --csv b.csv");
  EXPECT_EQ(exit.out + exit.err, "");
  EXPECT_EQ(split(read("b.csv"), '\n').size(), 5);
  EXPECT_THAT(read("b.svg"), testing::AllOf(testing::HasSubstr(">verlet<"),
                                            testing::HasSubstr("max · world.damping = 1<")));
}

TEST_F(Program, AWebPageNeedsThePlayerAndHoldsItsTitleAsText) {
  std::filesystem::copy_file(program_path(), folder() / "taut");
  const auto copy = [&] {
    return std::system(
        ("cd '" + folder().string() + "' && ./taut run scene.json --html page.html >out 2>err")
            .c_str());
  };
  write("scene.json", R"({"title": "</title><b>", "objects": [{"type": "rope"}]})");
  EXPECT_NE(copy(), 0);
  EXPECT_THAT(read("err"), testing::HasSubstr("./dev package web"));
  EXPECT_FALSE(files().contains("page.html"));

  write("taut-web.html",
        R"(<title>Taut</title><script id="files" type="application/json">[]</script>)");
  EXPECT_EQ(copy(), 0);
  EXPECT_THAT(read("page.html"), testing::StartsWith("<title>&#60;/title&#62;&#60;b&#62;</title>"));
  EXPECT_THAT(read("page.html"), testing::HasSubstr("726f7065"));  // "rope"
}

}  // namespace
}  // namespace taut::test
