#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "render/bodies/meshes.hpp"
#include "render/camera.hpp"
#include "render/draw_list.hpp"
#include "render/framing.hpp"
#include "render/scales.hpp"
#include "render/view.hpp"

namespace taut {

class Canvas;
class Comparison;
class Pane;
class Sandbox;

struct EnergyBar {
  std::string label;
  double joules = 0;
};

struct Statistic {
  std::string value;    // "0.31 ms"
  std::string caption;  // "per step"
};

// What the user's pointer is doing, or has just done, for a video to show.
struct Gesture {
  Vec3 at{0};
  std::optional<Vec3> cut_from;  // where the knife's stroke began
  bool click = false;            // a pin, a push or a blast
  double age = 0;                // from 0, when it happens, to 1, when it has faded
};

// Read from the mouse constraint and the timeline's commands, so a video exported later shows it
// too. `time` is the time drawn. A knife stroke is placed at the points of its two rays nearest
// `focus`.
std::optional<Gesture> gesture_at(const Sandbox& sandbox, double time, const Vec3& focus);

struct PaneFrame {
  Camera camera;  // the frame's, but moved by `view.follow`: the one to use for the mouse
  DrawList list;
  std::string label;                  // empty for a single pane
  std::vector<Statistic> statistics;  // none for a single pane, whose pictures then repeat exactly
  std::vector<EnergyBar> energy;
  std::string note;  // why it has stopped
  std::optional<Gesture> gesture;
};

// Room beside the scene, in points: over each pane for its name, and under them all for the
// legends. Where there is none, those lie on the scene.
struct PaneMargins {
  double top = 0;
  double bottom = 0;
};

// One whole picture of a running scene, ready for the Renderer.
struct Frame {
  View view;
  Camera camera;
  Scales scales;
  std::vector<PaneFrame> panes;
  bool legend = true;
  PaneMargins margins;
};

// Where each pane goes in `area`: side by side, stacked or two by two, whichever shows the camera's
// subject largest. The Renderer uses the same, so these are the rectangles for the mouse.
std::vector<Rect> layout_panes(std::size_t count, const Rect& whole, const Camera& camera,
                               const PaneMargins& margins = {}, double scale = 1);

// The camera of the view's settings. If they leave the framing automatic, it includes what the
// features draw.
Camera initial_camera(const Pane& pane);

// Makes frames of a comparison, with no OpenGL. Keep one for a live view: it reuses its memory, and
// holds the automatic ranges steady from frame to frame.
class Composer {
 public:
  struct Options {
    double interpolation_alpha = 1;  // from 0 at the previous step to 1 at the present one
    Annotations annotations;
    double line_weight = 1;  // multiplies the view's line width, as for a projector
    bool cards = true;       // the panes' statistics and the energy bars, which lie over the scene
    bool labels = true;      // the panes' names
    bool legend = true;
    bool margins = false;      // for the names and the legends
    bool pointer = false;      // the user's gestures, for a video
    bool transparent = false;  // no background, and of a plane only the shadows on it
  };

  // The view is that of the first pane's scene. The result lasts until the next call.
  const Frame& compose(const Comparison& comparison, const Camera& camera, const Options& options);

  // Takes the statistics, the energy bars and the notes out of the last frame, for a caller that
  // shows them beside the scene instead of over it. The rest of each result is empty, but for its
  // label.
  std::vector<PaneFrame> take_cards() {
    std::vector<PaneFrame> cards;
    cards.reserve(frame_.panes.size());
    for (PaneFrame& pane : frame_.panes) {
      cards.push_back({.label = pane.label,
                       .statistics = std::exchange(pane.statistics, {}),
                       .energy = std::exchange(pane.energy, {}),
                       .note = std::exchange(pane.note, {})});
    }
    return cards;
  }

 private:
  Frame frame_;
  AutoScaler scaler_;
  Selection selected_;
  std::vector<FollowCamera> follow_cameras_;  // for each pane
  MeshCache meshes_;
  std::vector<Vec3> positions_;  // storage for interpolate_steps()
};

// Makes the comparison follow the most informative particles and bodies, if `view.trails` is above
// 0. Call it when a scene is opened and when that setting is turned on.
void start_view_trails(Comparison& comparison);

// The 2D parts of a frame. Rectangles are in the canvas's points.

// Behind the scene in the flat view: graph paper, and each plane as a line with shaded ground.
void paint_backdrop(Canvas& canvas, const Frame& frame, const DrawList& list,
                    const ViewProjection& projection);

// Over the scene: a pane's markers, labels, cards and pointer.
void paint_foreground(Canvas& canvas, const Frame& frame, std::size_t index,
                      const ViewProjection& projection);

// What the panes share: the lines between them, and the legends for colours, arrows and lengths.
void paint_legends(Canvas& canvas, const Frame& frame, std::span<const Rect> panes);

}  // namespace taut
