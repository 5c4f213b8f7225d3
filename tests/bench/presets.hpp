#pragma once

namespace taut::bench {

// Prints a table of how long each preset's steps take, against its timestep.
void report_presets();

}  // namespace taut::bench
