#pragma once

#include <functional>
#include <memory>

#include "io/image.hpp"
#include "render/frame.hpp"
#include "render/pixels.hpp"
#include "render/plot.hpp"

namespace taut {

// A texture to draw into. It needs the OpenGL context to be current for as long as it lives.
class RenderTarget {
 public:
  RenderTarget();
  RenderTarget(RenderTarget&& other) noexcept;
  RenderTarget& operator=(RenderTarget&& other) noexcept;
  ~RenderTarget();

  // Does nothing if nothing changes, so it can be called every frame. Throws SystemError.
  void resize(Size size, int samples = 1);
  [[nodiscard]] Size size() const;

  // The result's OpenGL name. Its first row is the bottom one: show it from uv (0, 1) to (1, 0).
  [[nodiscard]] unsigned texture() const;

  // Copies the result into the bound framebuffer, which must not be multisampled, with its top left
  // corner at (x, y) from the framebuffer's. Far cheaper in software than drawing the texture.
  void present(int x, int y, int framebuffer_height) const;

  [[nodiscard]] Image read() const;

  // Calls `paint` with the target bound, and then puts back the framebuffer that was bound before.
  void draw(const std::function<void()>& paint);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

inline constexpr int max_picture_side = 8192;

// Text and lines scale with the picture, so a large one is a small one made sharper.
double scale_for(Size size, double min_scale = 0.7);

// Draws frames and plots, for the screen and for pictures alike. It needs a current OpenGL 3.3
// context, with glad loaded, for as long as it lives. It keeps the bound framebuffer, but not the
// viewport or other state. Failures throw SystemError.
//
//   target.resize(size, renderer.live_samples());
//   const Frame& frame = composer.compose(comparison, camera, {.interpolation_alpha = alpha});
//   renderer.draw(frame, target, ui_scale);
//   target.present(x, y, framebuffer_height);
class Renderer {
 public:
  Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  // The multisampling that a live view can afford: 1 on a software rasteriser.
  [[nodiscard]] int live_samples() const;

  // Fill the whole target. `scale` multiplies text and every other size given in pixels.
  void draw(const Frame& frame, RenderTarget& target, double scale = 1);
  void draw(const Plot& plot, RenderTarget& target, double scale = 1);

  // At the best quality. A scale of 0 picks one to suit the size. A side that is not from 1 to
  // `max_picture_side` throws InputError.
  Image picture(const Frame& frame, Size size, double scale = 0);
  Image picture(const Plot& plot, Size size, double scale = 0);

  // A small picture of the scene alone, with no text, for the gallery.
  void draw_thumbnail(const Frame& frame, RenderTarget& target);

 private:
  struct Passes;
  std::unique_ptr<Passes> passes_;
};

// Takes pictures where there is no window. Make it before a long run, so that a machine without
// OpenGL fails at once, with a SystemError that says what to install. Its context is current on
// this thread while it lives, so it is not for a process that has a window open.
class OffscreenRenderer {
 public:
  OffscreenRenderer();

  [[nodiscard]] Renderer& renderer() { return renderer_; }

 private:
  std::shared_ptr<void> context_;  // whichever kind was made; it must outlive the renderer
  Renderer renderer_;
};

}  // namespace taut
