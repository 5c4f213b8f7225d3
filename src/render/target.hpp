#pragma once

#include <memory>

#include "io/png.hpp"
#include "render/pixels.hpp"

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

  // The OpenGL name of the result. Its first row is the bottom one: show it from uv (0, 1) to (1,
  // 0).
  [[nodiscard]] unsigned texture() const;

  // Copies the result into the bound framebuffer, which must not be multisampled, with its top left
  // corner at (x, y) from the framebuffer's. Far cheaper in software than drawing the texture.
  void present(int x, int y, int framebuffer_height) const;

  [[nodiscard]] Image read() const;

  // The Renderer draws between these two. end() puts back the framebuffer that begin() found.
  void begin();
  void end();

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace taut
