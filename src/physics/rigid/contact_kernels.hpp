#pragma once

#include <cstdint>
#include <span>

#include "physics/rigid/contact_rows.hpp"

namespace taut {

// A body as the vector kernels see it: five blocks of 128 bits, of which they write the first two.
struct alignas(16) BodyRecord {
  static constexpr Index blocks = 5;

  Triple<float> added_velocity;
  float inverse_mass;
  Triple<float> added_spin;
  float xx;  // this and the like are the inverse inertia
  Triple<float> velocity;
  float yy;
  Triple<float> spin;
  float zz;
  float xy, xz, yz, unused;
};

// Contacts of one colour and number of points, a lane each. An empty lane is all zeros.
struct ContactPack {
  float* rows = nullptr;     // a ContactRows of vectors
  const Index* a = nullptr;  // for each lane, the first block of its body's record
  const Index* b = nullptr;
  Index count = 0;  // of points
  bool b_moves = false;
};

struct ContactPass {
  enum class Kind : std::uint8_t {
    prepare,  // finds the masses of fresh contacts
    absorb,   // deals the blows that concern only two bodies, and marks the others as waiting
    warm_start,
    solve,
    relax  // first moves the gaps on by the records' own velocities and spins
  };

  Kind kind = Kind::prepare;
  double h = 0;  // s
  ContactSoftness softness;
  double burdened_give = 0;
};

struct ContactKernel {
  // For the instruction set that is in use just now.
  static ContactKernel chosen();

  Index lanes = 1;
  // Takes the packs in order. Returns whether a blow is left waiting.
  bool (*run)(const ContactPass& pass, std::span<const ContactPack> packs,
              BodyRecord* records) = nullptr;
};

}  // namespace taut
