// MP4, and numbered PNGs. GIF is in gif.cpp.
#include "io/video_encoder.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <ranges>
#include <system_error>
#include <utility>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "platform/host.hpp"
#include "platform/process.hpp"

namespace taut {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> arguments_for(int width, int height, double fps) {
  // Players expect 4:2:0, and guess the colours wrongly unless they are stated.
  const std::string line = fmt::format(
      "ffmpeg -nostdin -v error -y -f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0 "
      "-vf scale=out_color_matrix=bt709:flags=accurate_rnd -pix_fmt yuv420p -colorspace bt709 "
      "-color_primaries bt709 -color_trc iec61966-2-1 -c:v libx264 -crf 17 -preset veryfast "
      "{}-f mp4",
      width, height, fps, child_can_reread_output ? "-movflags +faststart " : "");
  std::vector<std::string> argv;
  for (const auto word : std::views::split(line, ' ')) argv.emplace_back(word.begin(), word.end());
  return argv;
}

// Raw frames go to ffmpeg's standard input. It is never given the output's name: it writes to an
// unlinked file, which is copied into place at the end.
class Mp4Encoder final : public VideoEncoder {
 public:
  Mp4Encoder(const fs::path& path, std::vector<std::string> arguments)
      : path_(path), file_(path), video_(file_.open_scratch()), messages_(file_.open_scratch()) {
    arguments.push_back("file:" + ffmpeg_.output_name());
    if (const auto error = ffmpeg_.start(std::move(arguments), video_.get(), messages_.get()))
      throw_write_error(path_, "cannot start ffmpeg: " + error.message());
  }

  void add_frame(const Image& frame) override {
    if (!ffmpeg_.write(frame.rgba)) fail();
  }

  void finish() override {
    if (!ffmpeg_.wait() || !is_complete()) fail();
    file_.write_contents_of(video_.get());
    video_.reset();
    file_.commit();
  }

 private:
  // ffmpeg can exit with 0 after the disk has filled. An MP4 is a sequence of boxes, each starting
  // with its length and type. In a complete file they end at its end, and one is the index, "moov".
  [[nodiscard]] bool is_complete() const {
    std::fseek(video_.get(), 0, SEEK_END);
    const auto size = static_cast<std::uint64_t>(std::ftell(video_.get()));
    bool has_index = false;
    for (std::uint64_t at = 0; at < size;) {
      std::array<unsigned char, 16> header{};
      if (std::fseek(video_.get(), static_cast<long>(at), SEEK_SET) != 0 ||
          std::fread(header.data(), 1, header.size(), video_.get()) < 8)
        return false;
      const auto number = [&](std::size_t from, std::size_t to) {
        std::uint64_t sum = 0;
        for (std::size_t i = from; i < to; ++i) sum = sum << 8U | header[i];
        return sum;
      };
      const std::uint64_t length = number(0, 4) == 1 ? number(8, 16) : number(0, 4);
      if (length < 8 || length > size - at) return false;
      has_index = has_index || std::memcmp(&header[4], "moov", 4) == 0;
      at += length;
    }
    return has_index;
  }

  [[noreturn]] void fail() {
    ffmpeg_.wait();
    std::string message(400, '\0');
    std::fseek(messages_.get(), 0, SEEK_SET);
    message.resize(std::fread(message.data(), 1, message.size(), messages_.get()));
    message = message.substr(0, message.find('\n'));
    // Some distributions build ffmpeg without x264. It then knows neither the name nor the options.
    if (message.find("Unknown encoder") != message.npos ||
        message.starts_with("Unrecognized option")) {
      message += " (MP4 needs an ffmpeg with libx264; install one, or make a GIF or numbered PNGs)";
    }
    throw_write_error(
        path_, message.empty() ? "ffmpeg stopped without saying why" : "ffmpeg failed: " + message);
  }

  fs::path path_;
  AtomicFile file_;
  FileHandle video_;
  FileHandle messages_;
  ChildProcess ffmpeg_;
};

// An export that was killed leaves its hidden folder, which must not block the next export.
bool has_only_temporary_files(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with(".taut-")) return false;
  }
  return !error;
}

// Frames are written to a temporary folder, which is renamed when all are there.
class PngSequence final : public VideoEncoder {
 public:
  PngSequence(fs::path path, std::string scene) : path_(std::move(path)), scene_(std::move(scene)) {
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path_), error);
    if (error) throw_write_error(path_, error.message());
    if (!target_.has_filename()) target_ = target_.parent_path();
    // Frames of an older, longer video would end up in the new one.
    const bool existed = fs::exists(target_, error);
    if (existed && !(fs::is_directory(target_, error) && has_only_temporary_files(target_))) {
      throw_write_error(path_, "numbered images need a folder that is new or empty");
    }
    temporary_ = temporary_name(existed ? target_ : target_.parent_path());
    if (!fs::create_directory(temporary_, error)) throw_write_error(path_, error.message());
  }

  ~PngSequence() override {
    std::error_code ignored;
    fs::remove_all(temporary_, ignored);
  }

  void add_frame(const Image& frame) override {
    write_file(temporary_ / name_of(frames_++), encode_png(frame, scene_));
  }

  // A folder that was there is kept, since it may be a mount point, or someone's working folder.
  void finish() override {
    std::error_code error;
    if (temporary_.parent_path() != target_) {
      fs::rename(temporary_, target_, error);
    } else {
      for (std::int64_t i = 0; i < frames_ && !error; ++i)
        fs::rename(temporary_ / name_of(i), target_ / name_of(i), error);
    }
    if (error) throw_write_error(path_, error.message());
  }

 private:
  static std::string name_of(std::int64_t frame) { return fmt::format("frame-{:05}.png", frame); }

  fs::path path_;
  std::string scene_;
  fs::path target_;
  fs::path temporary_;
  std::int64_t frames_ = 0;
};

}  // namespace

std::string mp4_unavailable_reason() {
  if (!find_program("ffmpeg").empty()) return "";
  if (in_browser) return "MP4 needs the desktop program. Here, make a GIF.";
  return "MP4 needs the program ffmpeg. Install it (on Debian or Ubuntu: sudo apt install ffmpeg; "
         "on Windows, put ffmpeg.exe beside taut.exe), or make a GIF or numbered PNGs.";
}

std::unique_ptr<VideoEncoder> open_mp4(const fs::path& path, int width, int height, double fps) {
  if (const std::string cause = mp4_unavailable_reason(); !cause.empty()) {
    throw SystemError(fmt::format("{}: {}", path.string(), cause));
  }
  return std::make_unique<Mp4Encoder>(path, arguments_for(width, height, fps));
}

std::unique_ptr<VideoEncoder> open_png_sequence(const fs::path& path, std::string scene) {
  return std::make_unique<PngSequence>(path, std::move(scene));
}

}  // namespace taut
