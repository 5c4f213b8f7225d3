#include "render/model/model_export.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "io/errors.hpp"
#include "io/model_writers.hpp"
#include "render/model/model_recorder.hpp"

namespace taut {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

class GlbWriter : public FrameWriter {
 public:
  GlbWriter(const fs::path& path, const ModelRecorder::Plan& plan, const Camera& camera)
      : path_(path), file_(path), plan_(plan), camera_(camera) {}

  void add(const Comparison& comparison, double blend, double time) override {
    const Sandbox& sandbox = comparison.pane(0).sandbox();
    try {
      if (!recorder_) recorder_.emplace(sandbox, camera_, plan_);
      recorder_->add_frame(sandbox, comparison.blend(0, blend));
    } catch (const InputError& error) {
      if (plan_.frames > 0 || !recorder_) refuse(path_, error.what());
      finish();
      refuse(path_, fmt::format("saved the first {:.1f} s, which is all that fits", time));
    }
  }

  void finish() override {
    write_glb(recorder_->finish(), file_);
    file_.commit();
  }

  [[nodiscard]] bool needs_closing_frame() const override { return true; }

 private:
  fs::path path_;
  SafeFile file_;
  ModelRecorder::Plan plan_;
  Camera camera_;
  std::optional<ModelRecorder> recorder_;  // made at the first frame, whose scene may be another
};

}  // namespace

std::unique_ptr<FrameWriter> open_glb(const fs::path& path, const TakeSpec& take,
                                      const Comparison& comparison, const Camera& camera) {
  const double frames = std::floor((take.to - take.from) * take.fps / take.speed + 1e-6) + 1;
  const ModelRecorder::Plan plan{std::isinf(frames) ? 0 : frames, take.fps, take.speed};
  try {
    const ModelRecorder trial(comparison.pane(0).sandbox(), camera, plan);
  } catch (const InputError& error) {
    refuse(path, error.what());
  }
  return std::make_unique<GlbWriter>(path, plan, camera);
}

void write_present_obj(const Comparison& comparison, const Camera& camera, const fs::path& path,
                       SafeFile& file) {
  try {
    write_obj(still_model(comparison.pane(0).sandbox(), camera), file);
  } catch (const InputError& error) {
    refuse(path, error.what());
  }
}

}  // namespace taut
