#include "app/model/scene_files.hpp"

#include "app/model/desk.hpp"
#include "app/model/documents.hpp"
#include "app/model/file_kinds.hpp"
#include "scene/scene_file.hpp"

namespace taut::app {

void replace_scene(Desk& desk, Scene scene) {
  desk.open(std::move(scene));
}

void open_scene_file(Desk& desk, const std::filesystem::path& path) {
  replace_scene(desk, read_scene_file(path));
}

void choose_file_to_open(Desk& desk) {
  desk.choose_file({.title = "Open", .extensions = openable_extensions(), .use = open_file});
}

void save_scene_as(Desk& desk) {
  desk.choose_file({.purpose = FileChoice::Purpose::save,
                    .title = "Save the scene, with its view",
                    .extensions = {".json"},
                    .name = file_stem(desk.session) + ".json",
                    .use =
                        [](Desk& own, const std::filesystem::path& path) {
                          save_scene(own.session, path, own.saves_state);
                        },
                    .offers_state = true});
}

}  // namespace taut::app
