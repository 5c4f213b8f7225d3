// OBJ and MTL files as exporters write them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model_files.hpp"

namespace taut::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string obj_corners = "v 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
const std::string obj_face = "f 1/1 2/2 3/3\n";

Model obj_with(const std::string& header, const Files& files) {
  return model_among("m.obj", header + "\n" + obj_corners + obj_face, files);
}

Model obj_with_map(const std::string& map, const std::string& image) {
  return obj_with("mtllib a.mtl\nusemtl a",
                  {{"a.mtl", "newmtl a\nmap_Kd " + map + "\n"}, {image, png_of_width(3)}});
}

TEST(ObjMaterials, AMaterialIsFoundByItsWholeName) {
  const Files files{{"a.mtl",
                     "newmtl Material #24\nmap_Kd 1.png\nnewmtl Material #25\nmap_Kd 2.png\n"
                     "newmtl Wood#a\nmap_Kd 1.png\nnewmtl Wood#b\nmap_Kd 2.png\n"
                     "newmtl Oak #A\nmap_Kd 1.png\nnewmtl Oak #B\nmap_Kd 2.png\n"
                     "newmtl RED\nmap_Kd 1.png\nnewmtl red\nmap_Kd 2.png\n"
                     "newmtl 01 - Default # made by hand\nmap_Kd 2.png\n"},
                    {"1.png", png_of_width(1)},
                    {"2.png", png_of_width(2)}};
  for (const char* name : {"Material #25", "Material #25 # the second", "Wood#b", "Oak #B", "red",
                           "01 - Default", "01 - default #comment", "\"01 - Default\""}) {
    const Model model = obj_with(fmt::format("mtllib a.mtl\nusemtl {}", name), files);
    EXPECT_EQ(image_width(model), 2) << name;
    EXPECT_THAT(model.notes, IsEmpty()) << name;
  }
  EXPECT_THAT(obj_with("mtllib a.mtl\nusemtl Material #26", files).notes,
              ElementsAre("skipped its material \"Material #26\", which no MTL file defines"));
  EXPECT_EQ(image_width(obj_with("mtllib a.mtl\nusemtl RED\nusemtl red", files)), 2);
}

TEST(ObjMaterials, TheLibraryIsFoundHoweverItIsNamed) {
  for (const auto& [statement, file] : std::vector<std::pair<std::string, std::string>>{
           {"other.mtl a.mtl", "a.mtl"},
           {"a.mtl gone.mtl", "a.mtl"},
           {"other.mtl\nmtllib a.mtl # two", "a.mtl"},
           {"my file.mtl", "my file.mtl"},
           {"other.mtl my file #2.mtl", "my file #2.mtl"},
           {R"("other.mtl" "my file.mtl")", "my file.mtl"},
           {"'a.mtl'", "a.mtl"},
           {"A.MTL", "a.mtl"},
           {R"(.\a.mtl)", "a.mtl"},
           {R"(Materials\a.mtl)", "materials/a.mtl"},
           {R"(C:\Users\Jo Smith\Desktop\a.mtl)", "a.mtl"},
           {"the old name.mtl", "m.mtl"}}) {
    const Model model = obj_with(
        "mtllib " + statement + "\nusemtl a",
        {{file, "newmtl a\r\n\tmap_Kd p.png\r\n" + std::string(2, '\0')},
         {"other.mtl", "newmtl b\n"},
         {std::filesystem::path(file).replace_filename("p.png").string(), png_of_width(3)}});
    EXPECT_EQ(image_width(model), 3) << statement;
    EXPECT_THAT(model.notes, IsEmpty()) << statement;
  }
}

TEST(ObjMaterials, TheImageIsFoundHoweverItIsNamed) {
  for (const auto& [map, file] : std::vector<std::pair<std::string, std::string>>{
           {"old oak - dark.png", "old oak - dark.png"},
           {"-bm 1.0 -blendu off -mm 0 1 -imfchan r old oak.png", "old oak.png"},
           {"-s 1 1 1 -o 0 0 0 2 tone.png", "2 tone.png"},
           {"old oak.png -bm 0.5", "old oak.png"},
           {R"(-t 0 "old -s oak.png")", "old -s oak.png"},
           {"Map #1.png", "Map #1.png"},
           {"Map #a.png", "Map #a.png"},
           {"oak.png # the floor", "oak.png"},
           {R"(Maps\OAK.PNG)", "maps/Oak.png"},
           {R"(maps\\oak.png)", "maps/oak.png"},
           {R"(C:\Program Files\Autodesk\maps\oak.png)", "oak.png"},
           {R"(D:\work\house\maps\oak.png)", "maps/oak.png"},
           {R"(\\server\share\oak.png)", "oak.png"},
           {"/Users/jo/house/maps/oak.png", "maps/oak.png"},
           {"//maps/oak.png", "maps/oak.png"},
           {"../gone/oak.png", "oak.png"}}) {
    const Model model = obj_with_map(map, file);
    EXPECT_EQ(image_width(model), 3) << map;
    EXPECT_THAT(model.notes, IsEmpty()) << map;
  }
  EXPECT_THAT(obj_with_map("gone.png", "oak.png").notes, ElementsAre(HasSubstr("gone.png")));
}

TEST(ObjMaterials, TheLongestEndOfAPathAndThenTheExactCaseWin) {
  EXPECT_EQ(image_width(obj_with("mtllib a.mtl\nusemtl a",
                                 {{"a.mtl", "newmtl a\nmap_Kd C:\\art\\maps\\oak.png"},
                                  {"oak.png", png_of_width(1)},
                                  {"maps/OAK.png", png_of_width(2)},
                                  {"maps/oak.png", png_of_width(3)}})),
            3);
}

TEST(ObjMaterials, AMapsOptionsScaleOffsetAndClampIt) {
  const Model model = obj_with_map("-s 2 0.5 -o 0.25 0.125 0 -clamp on p.png", "p.png");
  EXPECT_THAT(model.uvs,
              ElementsAre(glm::vec2(0.25, 0.875), glm::vec2(2.25, 0.875), glm::vec2(0.25, 0.375)));
  ASSERT_NE(model.image, nullptr);
  EXPECT_THAT(model.image->wraps, testing::Each(Wrap::clamp));
  EXPECT_EQ(obj_with_map("-o 3 -2 p.png", "p.png").uvs, obj_with_map("p.png", "p.png").uvs);
}

TEST(ObjMaterials, OneImageUnderTwoNamesIsOneImage) {
  const auto with_second = [](const std::string& statement) {
    return model_among("m.obj",
                       "mtllib a.mtl\n" + obj_corners + "v 1 2 0\nusemtl a\n" + obj_face +
                           "usemtl b\nf 2/1 4/2 3/3\n",
                       {{"a.mtl", "newmtl a\nmap_Kd p.png\nnewmtl b\n" + statement},
                        {"p.png", png_of_width(1)},
                        {"q.png", png_of_width(2)}});
  };
  EXPECT_EQ(image_width(with_second("map_Kd ./P.png")), 1);
  EXPECT_THAT(with_second("map_Kd q.png").notes, ElementsAre(HasSubstr("as it has several")));
  EXPECT_THAT(with_second("map_Bump -bm 1 q.png").notes,
              ElementsAre("skipped its map_Bump", "put its image also on 1 face that has none"));
}

TEST(ObjFiles, NotANumberMattersOnlyWhereItIsUsed) {
  for (const char* word : {"nan", "-nan", "NaN", "-nan(ind)", "inf", "1.#QNAN0", "-1.#IND00"}) {
    const std::string text = obj_corners + fmt::format("vt {0} {0}\nv 0 0 {0}\nvn {0} 0 0\n", word);
    EXPECT_EQ(model_among("m.obj", text + obj_face).bounds.high, Vec3(1, 2, 0)) << word;
    const Model model = model_among("m.obj", text + "f 1/1 2/2 3/4\n");
    EXPECT_EQ(model.uvs.back(), glm::vec2(0)) << word;
    EXPECT_THAT(model.notes, Contains(HasSubstr("zeroed the texture coordinates of 1 corner")));
    EXPECT_THAT(input_error_of([&] { model_among("m.obj", text + "f 1 2 4\n"); }),
                HasSubstr("m.obj:8: a face uses this vertex"));
  }
}

TEST(ObjFiles, PaddingAndTheOrderOfStatementsChangeNothing) {
  const Model plain = model_among("m.obj", obj_corners + obj_face);
  for (const std::string& text :
       {obj_corners + obj_face + '\0', obj_corners + obj_face + std::string(500, '\0') + "\r\n",
        obj_corners + obj_face + "\x1A", obj_face + obj_corners,
        "# C:\\models\\\n" + obj_corners + "g a #1\ns off\nf 1/1/ 2/2/ 3/3/#last"}) {
    const Model model = model_among("m.obj", text);
    EXPECT_EQ(model.points, plain.points) << text;
    EXPECT_EQ(model.uvs, plain.uvs) << text;
  }
  EXPECT_THAT(input_error_of([] { model_among("m.obj", obj_corners + '\0' + obj_face); }),
              HasSubstr("zero bytes"));
}

TEST(ObjFiles, WhatIsNotAFaceIsListed) {
  EXPECT_THAT(model_among("m.obj", "v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\np 3\n").notes,
              ElementsAre("skipped 2 sets of points or lines", "skipped its vertex colours"));
  EXPECT_THAT(input_error_of([] { model_among("m.obj", obj_corners + "surf 0 1 0 1 1 2 3\n"); }),
              HasSubstr("no faces; skipped 1 free-form curve or surface"));
}

}  // namespace
}  // namespace taut::test
