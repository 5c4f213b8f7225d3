#pragma once

#include <span>

#include "app/model/app_state.hpp"
#include "app/model/readouts.hpp"
#include "app/model/relevance.hpp"
#include "app/model/settings_editor.hpp"
#include "scene/setting.hpp"

namespace taut::app {

// The sliders and readouts that a scene has chosen for itself.
class KeyPanel {
 public:
  void draw(Session& session, std::span<const KeyControl> controls);

 private:
  Relevance relevance_;
  std::vector<KeyReading> readings_;
  double readings_due_ = 0;  // by ImGui's clock
  int scene_generation_ = 0;
};

// Names on the left, numbers on the right.
void draw_readout_rows(const Readout& readout, float width);

// The live measures of the selected object, or else of the world. A click on one plots it.
class MeasureList {
 public:
  void draw(AppState& app);

 private:
  std::optional<Period> period_;
  double period_due_ = 0;  // when to estimate it again
  Index period_object_ = no_index;
};

// The sliders that are always in view, and under them the inspector of every other setting.
class ControlsPanel {
 public:
  void draw(AppState& app, const Rect& area);

 private:
  // The first is there only for a scene with a feature's panel, or with sliders of its own.
  enum class Tab : std::uint8_t { custom, world, object, view, measures };

  void draw_main_sliders(Session& session);
  void draw_tabs(const Session& session, bool has_custom_controls);
  void draw_object(AppState& app);
  void draw_object_settings(AppState& app, const SceneObject& object, bool live);
  void draw_world(Session& session);
  void draw_view(AppState& app);
  void draw_loads(Session& session, const std::string& path);
  void draw_setting(Session& session, const Setting& setting, const std::string& path,
                    std::string label = {});

  Relevance relevance_;
  KeyPanel keys_;
  MeasureList measures_;
  Tab tab_ = Tab::world;
  Selection last_selected_;
  int scene_generation_ = 0;
  float main_height_ = 0;  // as in the last frame
};

}  // namespace taut::app
