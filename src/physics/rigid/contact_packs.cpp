#include "physics/rigid/contact_packs.hpp"

#include <algorithm>
#include <cstring>

namespace taut {
namespace {

// A ContactRows as the list of numbers that it is.
using RowList = std::array<double, rows_for(4)>;

}  // namespace

void ContactPacks::begin_step(std::size_t bodies) {
  kernel_ = ContactKernel::chosen();
  groups_.resize(std::size_t{2} * colours_in_half * 4);
  for (const Index used : used_) {
    Group& group = groups_[used];
    for (auto* list : {&group.vacant, &group.a, &group.b, &group.spares}) list->clear();
    group.names.clear();
    group.lines.clear();
  }
  used_.clear();
  taken_.assign(bodies, 0);
  record_of_.assign(bodies, no_index);
  members_.clear();
  records_.clear();
  packs_.clear();
  colours_.clear();
}

// Takes the first colour that neither body has.
Seat ContactPacks::add(const ContactName& name, Index count) {
  const Index first = name.b_moves ? 0 : colours_in_half;
  const std::uint64_t taken = taken_[name.a] | (name.b_moves ? taken_[name.b] : 0);
  const Index colour =
      first + std::min<Index>(std::countr_one(taken >> first), colours_in_half - 1);
  taken_[name.a] |= std::uint64_t{1} << colour;
  if (name.b_moves) taken_[name.b] |= std::uint64_t{1} << colour;

  Seat seat{.group = 4 * colour + count - 1};
  seat.place = take_place(seat.group);
  Group& group = groups_[seat.group];
  group.names[seat.place] = name;
  group.a[lane_of(seat)] = record_of(name.a);
  if (name.b_moves || name.b_driven) group.b[lane_of(seat)] = record_of(name.b);
  return seat;
}

void ContactPacks::remove(Seat seat) {
  Group& group = groups_[seat.group];
  ContactName& name = group.names[seat.place];
  const std::uint64_t others = ~(std::uint64_t{1} << colour_of(seat.group));
  taken_[name.a] &= others;
  if (name.b_moves) taken_[name.b] &= others;
  name = {};
  group.a[lane_of(seat)] = group.b[lane_of(seat)] = group.spares[lane_of(seat) / lanes()];
  group.vacant.push_back(seat.place);
  float* column = group.numbers() + first_number(seat);
  for (std::size_t i = 0; i < rows_for(points_of(seat.group)); ++i) column[i * lanes()] = 0;
}

Index ContactPacks::take_place(Index group) {
  Group& own = groups_[group];
  if (!own.vacant.empty()) {
    const Index place = own.vacant.back();
    own.vacant.pop_back();
    return place;
  }
  const auto place = static_cast<Index>(own.names.size());
  if (place == 0) used_.insert(std::ranges::lower_bound(used_, group), group);
  if (lane_of({group, place}) == own.a.size()) add_pack(group);
  own.names.emplace_back();
  return place;
}

void ContactPacks::add_pack(Index group) {
  Group& own = groups_[group];
  own.spares.push_back(add_record(no_index));
  own.a.insert(own.a.end(), lanes(), own.spares.back());
  own.b.insert(own.b.end(), lanes(), own.spares.back());
  const std::size_t bytes = own.a.size() * rows_for(points_of(group)) * sizeof(float);
  own.lines.resize((bytes + sizeof(Line) - 1) / sizeof(Line));
}

Index ContactPacks::add_record(Index body) {
  members_.push_back(body);
  records_.emplace_back();
  return static_cast<Index>(records_.size() - 1) * BodyRecord::blocks;
}

Index ContactPacks::record_of(Index body) {
  if (record_of_[body] == no_index) record_of_[body] = add_record(body);
  return record_of_[body];
}

void ContactPacks::fill(Seat seat, const ContactRows<float>& rows) {
  using Rows = ContactRows<float>;
  float* column = groups_[seat.group].numbers() + first_number(seat);
  const std::size_t stride = lanes();
  const auto copy = [&](std::size_t first, std::size_t bytes) {
    const std::byte* from = reinterpret_cast<const std::byte*>(&rows) + first * sizeof(float);
#pragma GCC unroll 20
    for (std::size_t i = 0; i < bytes / sizeof(float); ++i)
      std::memcpy(column + (first + i) * stride, from + i * sizeof(float), sizeof(float));
  };
  copy(0, offsetof(Rows, burdened));
  for (Index i = 0; i < points_of(seat.group); ++i) copy(rows_for(i), offsetof(Rows::Point, mass));
}

void ContactPacks::write(Seat seat, const Contact& contact) {
  float* column = groups_[seat.group].numbers() + first_number(seat);
  const auto list = std::bit_cast<RowList>(contact.rows);
  for (std::size_t i = 0; i < rows_for(contact.count); ++i)
    column[i * lanes()] = static_cast<float>(list[i]);
}

Contact ContactPacks::read(Seat seat) const {
  const Group& group = groups_[seat.group];
  const float* from = group.numbers() + first_number(seat);
  const Index count = points_of(seat.group);
  RowList list{};
  for (std::size_t i = 0; i < rows_for(count); ++i) list[i] = from[i * lanes()];
  return {group.names[seat.place], count, std::bit_cast<ContactRows<double>>(list)};
}

void ContactPacks::list_packs() {
  std::size_t total = 0;
  for (const Index used : used_) total += groups_[used].spares.size();
  packs_.resize(total);
  colours_.clear();
  std::size_t next = 0;
  Index colour = no_index;
  for (const Index used : used_) {
    Group& group = groups_[used];
    if (colour_of(used) != colour) colours_.push_back({{&packs_[next], 0}, left_over(used)});
    colour = colour_of(used);
    for (std::size_t lane = 0; lane < group.a.size(); lane += lanes()) {
      packs_[next++] = {.rows = group.numbers() + lane * rows_for(points_of(used)),
                        .a = &group.a[lane],
                        .b = &group.b[lane],
                        .count = points_of(used),
                        .b_moves = colour < colours_in_half};
    }
    std::span<const ContactPack>& packs = colours_.back().packs;
    packs = {packs.data(), packs.size() + group.spares.size()};
  }
}

}  // namespace taut
