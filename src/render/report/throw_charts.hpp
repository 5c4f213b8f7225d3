#pragma once

#include <cstdint>

#include "lab/throw/lesson.hpp"
#include "render/report/svg_chart.hpp"

// The pictures of the projectile lab's report.
namespace taut {

enum class Swept : std::uint8_t { speed, angle };

SvgChart flight_chart(const Lesson& lesson);
SvgChart distance_chart(const Lesson& lesson);
SvgChart fan_chart(const Lesson& lesson, Swept swept);
SvgChart reach_chart(const Lesson& lesson, Swept swept);
SvgChart time_chart(const Lesson& lesson, Swept swept);
SvgChart misses_chart(const Lesson& lesson);
SvgChart aim_chart(const Lesson& lesson);

}  // namespace taut
