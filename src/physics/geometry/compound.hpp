#pragma once

#include <optional>
#include <vector>

#include "physics/geometry/mass_properties.hpp"

namespace taut {

// The union of 1 to `max_compound_parts` convex shapes, of which only the shapes and poses are
// read. Its density is uniform, so where they overlap counts once. If the parts only approximate a
// solid, that solid's own `moments`, at unit density, take the place of theirs.
CentredHull centre_compound(std::vector<ShapePart> parts,
                            const std::optional<Moments>& moments = std::nullopt);

bool part_contains(const ShapePart& part, const Vec3& point);  // in the compound's axes

// Enlarged about its centre of mass, with its surface.
Compound scaled_compound(Compound compound, double scale);

// Along each of a compound's axes: the area of its silhouette, over the sum of its parts'.
Vec3 exposed_fractions(const Shape& shape);

}  // namespace taut
