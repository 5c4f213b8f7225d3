#include "render/renderer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/errors.hpp"
#include "platform/opengl.hpp"
#include "platform/profile.hpp"
#include "render/gl/objects.hpp"
#include "render/gl/passes.hpp"
#include "render/view.hpp"

namespace taut {
namespace {

void attach_renderbuffer(const gl::Handle& buffer, GLenum format, GLenum attachment, Size size,
                         int samples) {
  glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, size.width,
                                   size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
}

void copy_pixels(Size size, int x, int y) {
  glDisable(GL_SCISSOR_TEST);
  glBlitFramebuffer(0, 0, size.width, size.height, x, y, x + size.width, y + size.height,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

constexpr gl::ShadowQuality fine_shadows{.side = 1024, .taps = 4, .spread = 1.4F};
constexpr gl::ShadowQuality quick_shadows{.side = 512, .taps = 2, .spread = 1};
constexpr int picture_samples = 4;

struct RenderSettings {
  double scale = 1;
  gl::ShadowQuality shadows = fine_shadows;
  bool with_text = true;
};

bool is_software_rasteriser() {
  const std::string name = renderer_name();
  return std::ranges::any_of(
      std::array{"llvmpipe", "softpipe", "SwiftShader", "Software"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

// Sets all the state that the passes rely on, since others draw with this context too.
void clear(Theme theme, bool transparent = false) {
  const Color color = transparent ? Color{0, 0, 0, 0} : style_of(theme).background;
  glActiveTexture(GL_TEXTURE0);
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_CULL_FACE);
  glDepthMask(GL_TRUE);
  glDepthFunc(GL_LEQUAL);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glClearColor(static_cast<float>(color.r) / 255, static_cast<float>(color.g) / 255,
               static_cast<float>(color.b) / 255, static_cast<float>(color.a) / 255);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

std::shared_ptr<void> required_offscreen_context() {
  if (std::shared_ptr<void> context = make_offscreen_context()) return context;
  throw SystemError(
      "cannot draw: OpenGL 3.3 is not available, with or without a display. Install Mesa, which "
      "needs no graphics card; on Debian or Ubuntu: sudo apt install libegl-mesa0 libgl1-mesa-dri");
}

gl::Tile whole(const RenderTarget& target) {
  return {target.size(), full_rect(target.size())};
}

// Tile by tile: with all its samples and depths at once, the largest picture would need 2 GB.
Image draw_in_tiles(Size size, int samples, const std::function<void(const gl::Tile&)>& draw_tile) {
  constexpr int tile_side = 2048;
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > max_picture_side) {
    throw InputError(fmt::format("a picture cannot be {}x{}: each side must be from 1 to {} pixels",
                                 size.width, size.height, max_picture_side));
  }
  const std::ptrdiff_t row = std::ptrdiff_t{4} * size.width;
  Image image{size.width, size.height,
              std::vector<std::uint8_t>(static_cast<std::size_t>(row * size.height))};
  RenderTarget target;
  for (int top = 0; top < size.height; top += tile_side) {
    for (int left = 0; left < size.width; left += tile_side) {
      const Size part{std::min(tile_side, size.width - left),
                      std::min(tile_side, size.height - top)};
      target.resize(part, samples);
      target.draw(
          [&] { draw_tile({size, {1.0 * left, 1.0 * top, 1.0 * part.width, 1.0 * part.height}}); });
      const Image tile = target.read();
      const std::ptrdiff_t tile_row = std::ptrdiff_t{4} * part.width;
      for (int y = 0; y < part.height; ++y) {
        std::copy_n(tile.rgba.begin() + tile_row * y, tile_row,
                    image.rgba.begin() + row * (top + y) + std::ptrdiff_t{4} * left);
      }
    }
  }
  return image;
}

// Blending leaves premultiplied alpha, and PNG stores straight alpha.
void unpremultiply_alpha(Image& image) {
  for (std::size_t pixel = 0; pixel < image.rgba.size(); pixel += 4) {
    const int alpha = image.rgba[pixel + 3];
    if (alpha == 0 || alpha == 255) continue;
    for (std::size_t i = pixel; i < pixel + 3; ++i)
      image.rgba[i] = static_cast<std::uint8_t>(std::min(255, image.rgba[i] * 255 / alpha));
  }
}

}  // namespace

struct RenderTarget::Buffers {
  Size size;
  int samples = 1;
  gl::Handle texture{glGenTextures, glDeleteTextures};
  gl::Handle resolved{glGenFramebuffers, glDeleteFramebuffers};  // around the texture
  gl::Handle depth{glGenRenderbuffers, glDeleteRenderbuffers};
  // With several samples, drawing goes here and is then resolved into the texture.
  gl::Handle multisampled{glGenFramebuffers, glDeleteFramebuffers};
  gl::Handle multisampled_color{glGenRenderbuffers, glDeleteRenderbuffers};
};

RenderTarget::RenderTarget() = default;
RenderTarget::RenderTarget(RenderTarget&& other) noexcept = default;
RenderTarget& RenderTarget::operator=(RenderTarget&& other) noexcept = default;
RenderTarget::~RenderTarget() = default;

void RenderTarget::resize(Size size, int samples) {
  size = {std::max(size.width, 1), std::max(size.height, 1)};  // a minimised window has no pixels
  if (buffers_ && buffers_->size == size && buffers_->samples == samples) return;
  const gl::FramebufferGuard guard;
  if (!buffers_ || buffers_->samples != samples) buffers_ = std::make_unique<Buffers>();
  Buffers& buffers = *buffers_;
  buffers.size = size;
  buffers.samples = samples;

  GLint max_samples = 1;
  glGetIntegerv(GL_MAX_SAMPLES, &max_samples);
  gl::bind_clamped_texture(buffers.texture, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               nullptr);
  glBindFramebuffer(GL_FRAMEBUFFER, buffers.resolved.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                         buffers.texture.name(), 0);
  if (samples > 1) {
    glBindFramebuffer(GL_FRAMEBUFFER, buffers.multisampled.name());
    attach_renderbuffer(buffers.multisampled_color, GL_RGBA8, GL_COLOR_ATTACHMENT0, size,
                        std::min(samples, max_samples));
  }
  attach_renderbuffer(buffers.depth, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT, size,
                      std::min(samples, max_samples));
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    buffers_.reset();
    throw SystemError(
        fmt::format("OpenGL has no room to draw {}x{} pixels", size.width, size.height));
  }
}

Size RenderTarget::size() const {
  return buffers_ ? buffers_->size : Size{};
}

unsigned RenderTarget::texture() const {
  return buffers_ ? buffers_->texture.name() : 0;
}

void RenderTarget::present(int x, int y, int framebuffer_height) const {
  if (!buffers_) return;
  const gl::FramebufferGuard guard;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, buffers_->resolved.name());
  copy_pixels(size(), x, framebuffer_height - y - size().height);
}

Image RenderTarget::read() const {
  if (!buffers_) return {};
  const auto [width, height] = size();
  const std::ptrdiff_t row = std::ptrdiff_t{4} * width;
  Image image{width, height, std::vector<std::uint8_t>(static_cast<std::size_t>(row * height))};
  const gl::FramebufferGuard guard;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, buffers_->resolved.name());
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
  for (int y = 0; y < height / 2; ++y) {  // OpenGL's rows run upward
    const auto upper = image.rgba.begin() + row * y;
    std::swap_ranges(upper, upper + row, image.rgba.begin() + row * (height - 1 - y));
  }
  return image;
}

void RenderTarget::draw(const std::function<void()>& paint) {
  if (!buffers_) resize({});
  const gl::FramebufferGuard guard;
  glBindFramebuffer(GL_FRAMEBUFFER,
                    (buffers_->samples > 1 ? buffers_->multisampled : buffers_->resolved).name());
  paint();
  if (buffers_->samples > 1) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, buffers_->resolved.name());
    copy_pixels(size(), 0, 0);
  }
  glDisable(GL_SCISSOR_TEST);
}

double scale_for(Size size, double min_scale) {
  return std::max(min_scale, std::sqrt(1.0 * size.width * size.height) / 740);
}

struct Renderer::Passes {
  bool software = is_software_rasteriser();
  GlyphAtlas glyphs;
  gl::ScenePass scene;
  gl::CanvasPass overlay;

  void draw_pane(const Frame& frame, std::size_t index, const Rect& pane,
                 const RenderSettings& settings, const gl::Tile& tile) {
    const DrawList& list = frame.panes[index].list;
    const Camera& camera = frame.panes[index].camera;
    tile.set_scissor(pane);
    if (camera.orthographic && !frame.view.transparent) {
      Canvas backdrop(glyphs, settings.scale);
      paint_backdrop(backdrop, frame, list, ViewProjection(camera, backdrop.to_points(pane)));
      overlay.draw(backdrop, tile);
    }
    scene.draw(list, ViewProjection(camera, pane), frame.view, settings.scale, settings.shadows,
               tile);
    if (!settings.with_text) return;
    Canvas foreground(glyphs, settings.scale);
    paint_foreground(foreground, frame, index, ViewProjection(camera, foreground.to_points(pane)));
    overlay.draw(foreground, tile);
  }

  void draw(const Frame& frame, const RenderSettings& settings, const gl::Tile& tile) {
    glyphs.evict_if_full();
    clear(frame.view.theme, frame.view.transparent);
    std::vector<Rect> panes = layout_panes(frame.panes.size(), full_rect(tile.image_size),
                                           frame.camera, frame.margins, settings.scale);
    glEnable(GL_SCISSOR_TEST);
    for (std::size_t i = 0; i < panes.size(); ++i) {
      if (panes[i].width > 0 && panes[i].height > 0) draw_pane(frame, i, panes[i], settings, tile);
    }
    glDisable(GL_SCISSOR_TEST);
    if (!settings.with_text) return;
    Canvas legends(glyphs, settings.scale);
    for (Rect& pane : panes) pane = legends.to_points(pane);
    paint_legends(legends, frame, panes);
    overlay.draw(legends, tile);
  }

  void draw(const Plot& plot, double scale, const gl::Tile& tile) {
    glyphs.evict_if_full();
    clear(plot.theme);
    Canvas canvas(glyphs, scale);
    paint_plot(canvas, plot, canvas.to_points(full_rect(tile.image_size)));
    overlay.draw(canvas, tile);
  }
};

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}

Renderer::~Renderer() = default;

int Renderer::live_samples() const {
  return passes_->software ? 1 : picture_samples;
}

void Renderer::draw(const Frame& frame, RenderTarget& target, double scale) {
  const ProfileScope timed(Phase::rendering);
  const RenderSettings settings{scale, passes_->software ? quick_shadows : fine_shadows};
  target.draw([&] { passes_->draw(frame, settings, whole(target)); });
}

void Renderer::draw(const Plot& plot, RenderTarget& target, double scale) {
  const ProfileScope timed(Phase::rendering);
  target.draw([&] { passes_->draw(plot, scale, whole(target)); });
}

Image Renderer::picture(const Frame& frame, Size size, double scale) {
  const ProfileScope timed(Phase::rendering);
  Profiler::count_frame();
  RenderSettings settings{scale > 0 ? scale : scale_for(size)};
  if (settings.scale > 2) settings.shadows = {.side = 2048, .taps = 6, .spread = 1.7F};
  Image image = draw_in_tiles(size, picture_samples,
                              [&](const gl::Tile& tile) { passes_->draw(frame, settings, tile); });
  if (frame.view.transparent) unpremultiply_alpha(image);
  return image;
}

Image Renderer::picture(const Plot& plot, Size size, double scale) {
  if (scale <= 0) scale = 1.3 * scale_for(size);
  return draw_in_tiles(size, 1, [&](const gl::Tile& tile) { passes_->draw(plot, scale, tile); });
}

void Renderer::draw_thumbnail(const Frame& frame, RenderTarget& target) {
  const RenderSettings settings{std::max(0.4, target.size().height / 280.0), quick_shadows, false};
  target.draw([&] { passes_->draw(frame, settings, whole(target)); });
}

OffscreenRenderer::OffscreenRenderer() : context_(required_offscreen_context()) {}

}  // namespace taut
