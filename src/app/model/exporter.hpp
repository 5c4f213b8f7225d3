#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "render/video/video.hpp"

namespace taut::app {

class Session;

// The arguments of an export.
struct ExportRequest {
  Session& session;
  Renderer& renderer;
  std::filesystem::path path;
  ImageOptions image_options;
  RecordingSpec timing;                      // with no end, if it is recorded live
  std::function<Image(Size)> render_window;  // set if the panels are wanted
};

// An export format. The panel's choices are generated from these.
struct ExportFormat {
  std::string_view label;
  std::string_view extension;  // none for a folder
  std::string_view help;
  bool rendered = false;  // it has a size, a crop and overlays
  bool can_be_transparent = false;
  double fps_limit = max_fps;
  // Exactly one is set: for the current instant, or for a time range.
  void (*write_still)(const ExportRequest&) = nullptr;
  std::unique_ptr<FrameWriter> (*open_writer)(const ExportRequest&) = nullptr;
  // Returns why the format is unavailable on this machine, or an empty string.
  std::string (*unavailable_reason)() = nullptr;

  [[nodiscard]] bool animated() const { return open_writer != nullptr; }
};

std::span<const ExportFormat> export_formats();

// What the export panel shows.
struct ExportChoices {
  std::size_t format = 1;  // of export_formats()
  Size picture_size{1920, 1080};
  Size video_size{640, 360};
  ImageOptions image;  // image_options() fills in its size and its plot
  bool panels = false;
  bool plot = false;
  double fps = 25;
  double speed = 1;
  Range range{0, 5};           // s
  std::filesystem::path path;  // empty for a new name in the user's pictures
};

// Carries out one export at a time, a little in each frame. A failure becomes a notice.
class Exporter {
 public:
  enum class Source : std::uint8_t { timeline, live };

  ExportChoices choices;
  bool open = false;  // the panel

  [[nodiscard]] const ExportFormat& format() const { return export_formats()[choices.format]; }
  void set_format(std::size_t index);
  [[nodiscard]] Size& size() {
    return format().animated() ? choices.video_size : choices.picture_size;
  }
  [[nodiscard]] bool with_panels() const {
    return choices.panels && format().rendered && !format().animated();
  }
  [[nodiscard]] ImageOptions image_options(const Session& session) const;
  [[nodiscard]] std::filesystem::path destination(const Session& session) const;

  // Opens the panel, with the last few seconds as the range.
  void show(const Session& session);
  // The size of the scene's part of the image, while the viewport should be cropped to match.
  [[nodiscard]] std::optional<Size> crop(const Session& session) const;
  [[nodiscard]] bool shows_range() const { return open && format().animated(); }

  // Takes effect in update(). A still format exports the current instant from either source.
  void start(Source source) { pending_ = source; }
  void stop(Session& session);  // and keep what has been recorded
  void cancel();

  // Call once a frame.
  void update(Session& session, Renderer& renderer,
              const std::function<Image(Size)>& render_window);
  // Call whenever the scene has taken a step.
  void capture(Session& session);

  [[nodiscard]] const std::optional<Recording>& recording() const { return recording_; }
  [[nodiscard]] bool is_recording() const { return recording_ && !replay_; }
  [[nodiscard]] bool busy() const { return pending_ || replay_; }

 private:
  void begin(Source source, ExportRequest request);
  void on_saved(Session& session);

  std::optional<Source> pending_;
  std::optional<Recording> recording_;
  std::optional<Replay> replay_;
  std::filesystem::path path_;
  std::int64_t last_step_ = 0;
  int scene_generation_ = 0;  // of the scene that is being recorded
};

}  // namespace taut::app
