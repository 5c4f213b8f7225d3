// What a frame asks of OpenGL, counted by intercepting every function of the loader.
#include <fmt/format.h>
#include <glad/gl.h>
#include <gtest/gtest.h>

#include "lab/comparison.hpp"
#include "render/renderer.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

int gl_calls = 0;

template <auto* Slot, typename Result, typename... Arguments>
void intercept(Result (*function)(Arguments...)) {
  static decltype(function) real = nullptr;
  constexpr decltype(function) counting = [](Arguments... arguments) {
    ++gl_calls;
    return real(arguments...);
  };
  if (function == nullptr || function == counting) return;
  real = function;
  *Slot = counting;
}

template <auto* Slot>
void count_calls() {
  intercept<Slot>(*Slot);
}

// `size` of every kind of thing, and a cloth of 2·size particles a side. It is seen from so far
// that all round shapes have the same level of detail; each level is one more batch.
Scene mixed_scene(int size) {
  std::string objects = fmt::format(
      R"({{"type": "plane"}}, {{"type": "cloth", "columns": {0}, "rows": {0}}})", 2 * size);
  for (int i = 0; i < size; ++i) {
    for (const std::string_view shape : {"box", "sphere", "capsule", "cylinder"}) {
      objects += fmt::format(R"(, {{"type": "body", "shape": "{}", "position": [{}, 1, {}]}})",
                             shape, i, shape.size());
    }
    objects += fmt::format(R"(, {{"type": "rope", "from": [{0}, 3, 0], "to": [{0}, 3, 1]}},
        {{"type": "balloon", "center": [{0}, 5, 0]}}, {{"type": "ragdoll", "position": [{0}, 0, -3]}},
        {{"type": "car", "position": [{0}, 1, -9]}})",
                           i);
  }
  return scene_of(objects, "", R"("view": {"target": [0, 0, 0], "distance": 400})");
}

int calls_in_a_frame(Renderer& renderer, int size) {
  const Comparison comparison(mixed_scene(size));
  const Camera camera = read_camera(comparison.scene().view, comparison.pane(0).world());
  Composer composer;
  RenderTarget target;
  target.resize({64, 48}, 1);
  for (int frame = 0; frame < 2; ++frame) {  // the first makes buffers
    gl_calls = 0;
    renderer.draw(composer.compose(comparison, camera, {}), target, 1);
  }
  return gl_calls;
}

TEST(GlCalls, DoNotGrowWithParticlesOrBodies) {
  OffscreenRenderer offscreen;
#include "gl_functions.inc"
#include "render/framing.hpp"
  const int few = calls_in_a_frame(offscreen.renderer(), 2);
  EXPECT_GT(few, 50);
  EXPECT_EQ(calls_in_a_frame(offscreen.renderer(), 20), few);
}

}  // namespace
}  // namespace taut::test
