#pragma once

#include "app/model/desk.hpp"
#include "app/model/relevance.hpp"
#include "app/panels/key_panel.hpp"
#include "app/panels/readings.hpp"
#include "scene/setting.hpp"

namespace taut::app {

// The sliders that are always in view, and under them the inspector of every other setting.
class ControlsPanel {
 public:
  void draw(Desk& desk, const Rect& area);

 private:
  // The first is there only for a scene with a launcher, or with sliders of its own.
  enum class Tab : std::uint8_t { own, world, object, view, measures };

  void draw_main_sliders(Session& session);
  void draw_tabs(const Session& session, bool has_own_controls);
  void draw_object(Desk& desk);
  void draw_own_settings(Desk& desk, const SceneObject& object, bool live);
  void draw_wind_speed(Session& session);
  void draw_world(Desk& desk);
  void draw_view(Desk& desk);
  void draw_loads(Session& session, const std::string& path);
  void draw_setting(Session& session, const Setting& setting, const std::string& path,
                    std::string label = {});

  Relevance relevance_;
  KeyPanel keys_;
  MeasureList measures_;
  Tab tab_ = Tab::world;
  Focus last_selected_;
  int opening_ = 0;
  float main_height_ = 0;  // as in the last frame
};

}  // namespace taut::app
