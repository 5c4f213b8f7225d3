#pragma once

#include "scene/scene.hpp"

namespace taut {

// Whether a setting says how finely an object is divided into particles.
bool is_resolution(const Setting& setting);

// Changes such a setting. The object's pins and loads, and what is tied to it or acts on it, go to
// the particles that start nearest to their old ones. Throws InputError.
void change_resolution(Scene& scene, Index object, std::string_view key, const Value& value);

}  // namespace taut
