#pragma once

#include <string>

// How the cost grows with the work and falls with the threads. Each prints a Markdown table.
namespace taut::bench {

// These four measure child processes, which start with this one's memory: run them first.
void report_memory();
void report_growth();
void report_water();
void report_gpu();
void report_moving_pins();
void report_empty_step();
void report_launch();

// Sheets and a net at Taut's default settings, against Bullet's sheet at 20 substeps.
void report_defaults();

// A solid beside Bullet's deformable body.
void report_solid();

void report_threads();
void report_timeline();

// The contents of a scene's "objects" list: ropes of 20 particles that swing and never collide.
std::string separate_ropes(int count);

}  // namespace taut::bench
