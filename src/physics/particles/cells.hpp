#pragma once

#include "physics/substep.hpp"

namespace taut {

// Sticks fix only distances, and a box's mirror image has the same ones: after a hard landing it
// could stay inside out with every stick content. So each corner of a cell is kept from flattening.
void keep_cells_right_way_out(const Substep& substep);

// Before a substep, puts back in shape any cell that has been folded flat all the same.
void unfold_collapsed_cells(const Substep& substep);

}  // namespace taut
