#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "render/film/film.hpp"

namespace taut::app {

class Session;

// All that a format is told.
struct ExportOrder {
  Session& session;
  Renderer& renderer;
  std::filesystem::path path;
  Framing framing;
  TakeSpec take;                            // with no end, if it is recorded live
  std::function<Image(Size)> whole_window;  // set if the panels are wanted
};

// The one declaration of something to export. The panel's choices come from it.
struct ExportFormat {
  std::string_view label;
  std::string_view extension;  // none for a folder
  std::string_view help;
  bool drawn = false;  // it has a size, a crop and overlays
  bool can_be_transparent = false;
  double most_fps = max_fps;
  // One of these two: for the present moment, or for a stretch of time.
  void (*write_moment)(const ExportOrder&) = nullptr;
  std::unique_ptr<FrameWriter> (*open_writer)(const ExportOrder&) = nullptr;
  // Says what this machine lacks for it, if anything.
  std::string (*obstacle)() = nullptr;
};

std::span<const ExportFormat> export_formats();

}  // namespace taut::app
