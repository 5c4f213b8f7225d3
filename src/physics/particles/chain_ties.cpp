// The rows of a chain that are ties. They are linear, so each of Newton's steps meets them exactly.

#include "physics/particles/chain.hpp"

namespace taut {

void Chain::read_ties(const Substep& substep, const BodySubstep& bodies) {
  for (ChainTie& tie : ties_) {
    tie.end = far_end_of(substep.topology.ties[tie.id], substep, bodies);
    tie.yield = nodes_[tie.a].inverse_mass + nodes_[tie.b].inverse_mass;
    tie.pull = Vec3(0);
    if (tie.b >= particle_count_) nodes_[tie.b] = {.velocity = tie.end.velocity};
  }
  for (BodyMeeting& meeting : body_meetings_) {
    ChainTie& tie = ties_[meeting.tie];
    const BodyYield& body = bodies.yields[substep.topology.ties[tie.id].body];
    meeting.mobility = mobility(body, tie.end.arm, ties_[meeting.pulling_tie].end.arm);
    if (meeting.tie == meeting.pulling_tie) tie.yield += body.inverse_mass;
  }
}

// The gap that is left must be zero, but for the same slight give that a rigid link has.
void Chain::assemble_ties() {
  constexpr double give = 1e-8;
  for (std::size_t i = 0; i < ties_.size(); ++i) {
    const ChainTie& tie = ties_[i];
    const Node& a = nodes_[tie.a];
    const Node& b = nodes_[tie.b];
    const auto row = static_cast<Index>(links_.size() + i);
    const Vec3 gap =
        tie.end.gap + (b.travelled + b.stopped(b.unlinked)) - (a.travelled + a.stopped(a.unlinked));
    matrix_[row] = Mat3(give);
    responses_[row] = Mat3(1 / tie.yield);
    pulls_[row] = gap / tie.yield;
  }
  for (const BodyMeeting& meeting : body_meetings_) {
    matrix_[meeting.place] += meeting.mobility / ties_[meeting.tie].yield;
  }
}

void Chain::pull_by_ties() {
  const std::span<const Vec3> pulls = std::span(pulls_).subspan(links_.size());
  for (std::size_t i = 0; i < ties_.size(); ++i) {
    nodes_[ties_[i].a].pulled += pulls[i] * nodes_[ties_[i].a].inverse_mass;
    nodes_[ties_[i].b].pulled -= pulls[i] * nodes_[ties_[i].b].inverse_mass;
  }
  for (const BodyMeeting& meeting : body_meetings_) {
    nodes_[ties_[meeting.tie].b].pulled -= meeting.mobility * pulls[meeting.pulling_tie];
  }
}

}  // namespace taut
