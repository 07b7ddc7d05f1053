#include "sartor/fit/alignment.hpp"

#include <optional>

namespace sartor {
namespace {

// A length of the body, as the frame whose Y runs from its start to its end, and whose X and Z reach the skin round it.
Affine measure(Vec3 start, Vec3 end, Vec3 across, const Wearer& wearer) {
  const Mat3 axes = to_matrix(frame_of(across, end - start));
  Vec3 centre, radii;
  for (const auto& [axis, direction] : {std::pair{0, axes.x}, {2, axes.z}}) {
    // The median of several slices, since a ray may slip into another limb.
    std::array<std::vector<float>, 2> reaches;
    for (const float along : {0.3F, 0.4F, 0.5F, 0.6F, 0.7F}) {
      for (const int side : {0, 1})
        reaches[side].push_back(wearer.depth(mix(start, end, along), direction * (side == 0 ? 1 : -1)));
    }
    for (std::vector<float>& side : reaches) std::ranges::sort(side);
    const float ahead = reaches[0][2], behind = reaches[1][2];
    const bool is_inside = std::isfinite(ahead + behind);
    radii[axis] = is_inside ? (ahead + behind) / 2 : 0;
    if (is_inside) centre += direction * ((ahead - behind) / 2);
  }
  return {{axes.x * radii.x, end - start, axes.z * radii.z}, start + centre};
}

// Girth that could not be measured goes with the height.
Affine match(Affine from, Affine to, Vec3 from_start, Vec3 to_start, Quat rotation, float growth) {
  if (from.linear.x == Vec3{} || from.linear.z == Vec3{} || to.linear.x == Vec3{} || to.linear.z == Vec3{}) {
    const Mat3 turn = to_matrix(rotation) * growth;
    return {turn, to_start - turn * from_start};
  }
  return to * inverse(from);
}

}  // namespace

std::vector<Affine> align_bodies(const Skeleton& skeleton, const Anatomy& from, const Wearer& from_skin,
                                 const Anatomy& to, const Wearer& to_skin) {
  const Box from_box = bounds(from_skin.skin().surface.positions), to_box = bounds(to_skin.skin().surface.positions);
  const float growth = to_box.size().y / from_box.size().y;
  std::vector<std::optional<Affine>> maps(skeleton.size());
  const auto facing = [](const Anatomy& anatomy) {
    return frame_of(anatomy.at(Bone::left_upper_arm) - anatomy.at(Bone::right_upper_arm), upward);
  };
  const Quat yaw = facing(to) * inverse(facing(from));
  const Vec3 left = facing(from) * leftward;
  const auto segment = [&](auto start_of, auto end_of, Vec3 across) {
    const Quat turn = rotation_between(yaw * (end_of(from) - start_of(from)), end_of(to) - start_of(to)) * yaw;
    return match(measure(start_of(from), end_of(from), across, from_skin),
                 measure(start_of(to), end_of(to), turn * across, to_skin), start_of(from), start_of(to), turn, growth);
  };
  const auto at = [](Bone bone) { return [bone](const Anatomy& anatomy) { return anatomy.at(bone); }; };
  const auto between = [](Bone bone) { return [bone](const Anatomy& anatomy) { return anatomy.between(bone); }; };

  // Rigs agree on where limbs start, but hardly on the joints of the spine.
  const Affine trunk = segment(between(Bone::left_upper_leg), between(Bone::left_upper_arm), left);
  for (const Bone limb : limbs) {
    for (const Bone bone : {limb, limb + 1})
      maps[from.bones[bone]] = segment(at(bone), at(bone + 1), perpendicular(from.along(bone)));
    // A hand goes on from its forearm, and a foot stays flat.
    const Bone end = limb + 2;
    const Mat3 turn =
        to_matrix(is_leg(limb) ? yaw : rotation_between(yaw * from.along(limb + 1), to.along(limb + 1)) * yaw) * growth;
    Vec3 place = to.at(end);
    if (is_leg(limb)) place.y = to_box.low.y + growth * (from.at(end).y - from_box.low.y);
    maps[from.bones[end]] = {turn, place - turn * from.at(end)};
  }
  const auto crown = [&](const Anatomy& anatomy) {
    return Vec3{anatomy.at(Bone::head).x, (&anatomy == &from ? from_box : to_box).high.y, anatomy.at(Bone::head).z};
  };
  maps[from.bones[Bone::head]] = segment(at(Bone::head), crown, left);

  std::vector<Affine> matrices;
  for (int joint = 0; joint < skeleton.size(); ++joint)
    matrices.push_back(maps[joint].value_or(skeleton[joint].parent < 0 ? trunk : matrices[skeleton[joint].parent]));
  return matrices;
}

}  // namespace sartor
