#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace taut::app {

class Desk;

// Opens a scene in place of the one that is there. Throws InputError.
void replace_scene(Desk& desk, Scene scene);
// The same for any file that read_scene_file() can read.
void open_scene_file(Desk& desk, const std::filesystem::path& path);

// Each shows the picker.
void choose_file_to_open(Desk& desk);
void save_scene_as(Desk& desk);

}  // namespace taut::app
