#pragma once

namespace taut {

// Lets worlds whose backend is the graphics card use it. Call it before any step. It opens no
// context until such a world is stepped.
void enable_gpu_backend();

}  // namespace taut
