#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <glm/vec4.hpp>
#include <map>
#include <numeric>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "physics/math/math.hpp"

namespace taut::gpu {

// The text of a compute shader that runs "file/function": that function of
// shaders/compute/file.comp.
std::string kernel_source(std::string_view kernel);

// Calls `job` on the thread that has the card, and waits. Throws SystemError if there is no card,
// or if OpenGL has reported an error.
void on_card(const std::function<void()>& job);

// Buffers on the graphics card, by the names that the shaders give them, and the kernels that work
// on them. But for its destructor, it is for use within on_card(). Any call may throw SystemError.
class Device {
 public:
  struct Launch {
    std::size_t first = 0;  // of the indices
    glm::uvec4 arguments{0};
    glm::vec4 numbers{0};
    // Indices in one dispatch, so that none is long enough for a driver's watchdog.
    std::size_t batch = 1 << 19;
  };

  // The uniform block of common.glsl.
  struct Step {
    glm::vec3 gravity{0};
    float h = 0;
    float damping_loss = 0;
    Index particle_count = 0;
    Index body_count = 0;
    Index padding = 0;
  };

  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  // Before a step's first kernel, since other devices use the same context.
  void begin(const Step& step);

  // If a buffer is smaller, it is made anew, with zeros.
  void reserve(std::string_view name, std::size_t bytes);
  void fill(std::string_view name, Index word = 0);

  // `first` counts items. With none, the buffer grows to fit.
  void upload(std::string_view name, const std::ranges::contiguous_range auto& items,
              std::size_t first = 0) {
    const auto bytes = std::as_bytes(std::span(items));
    if (first == 0) reserve(name, bytes.size());
    write(name, first * sizeof(items[0]), bytes);
  }
  // It waits for the kernels before it.
  void download(std::string_view name, std::ranges::contiguous_range auto&& items,
                std::size_t first = 0) {
    read(name, first * sizeof(items[0]), std::as_writable_bytes(std::span(items)));
  }

  // For each index from launch.first up to `end`. It sees all that earlier kernels wrote.
  void run(std::string_view kernel, std::size_t end, const Launch& launch);
  void run(std::string_view kernel, std::size_t end) { run(kernel, end, {}); }

 private:
  struct Buffer {
    unsigned name = 0;
    std::size_t bytes = 0;
  };

  Buffer& buffer(std::string_view name);
  void write(std::string_view name, std::size_t offset, std::span<const std::byte> bytes);
  void read(std::string_view name, std::size_t offset, std::span<std::byte> bytes);

  std::map<std::string, Buffer, std::less<>> buffers_;
  unsigned bound_program_ = 0;
};

// The flags and the count of nodes.glsl.
struct Status {
  Index found_count = 0;
  Index is_stale = 0;
  Index will_cross = 0;
  Index is_crowded = 0;
};

// Reads them, and clears them. Throws CrowdedError.
Status take_status(Device& device);

inline float to_float(double value) {
  constexpr double huge = 1e30;  // stands for infinity
  return static_cast<float>(std::clamp(value, -huge, huge));
}

// Uploads lists in compressed sparse row form, as the buffers NAME_start and NAME. `entries(add)`
// is called twice, and must call add(owner, item) for each.
template <typename Item>
void upload_lists(Device& device, const std::string& name, std::size_t owners,
                  const auto& entries) {
  std::vector<Index> starts(owners + 2);
  entries([&](Index owner, const Item& /*item*/) { ++starts[owner + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Item> items(starts.back());
  entries([&](Index owner, const Item& item) { items[starts[owner + 1]++] = item; });
  device.upload(name + "_start", starts);
  device.upload(name, items);
}

}  // namespace taut::gpu
