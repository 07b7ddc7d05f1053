// Hands and feet are found first, by name or else by symmetry; the other bones follow from the paths between them.
#include "sartor/body/humanoid.hpp"

#include <fmt/ranges.h>

#include "sartor/body/joint_names.hpp"
#include "sartor/body/joint_tree.hpp"
#include "sartor/core/error.hpp"

namespace sartor {
namespace {

using enum Bone;

int joint_named(const Skeleton& skeleton, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const auto joint = std::ranges::find(skeleton, name, &Joint::name);
    if (joint != skeleton.end()) return static_cast<int>(joint - skeleton.begin());
  }
  return -1;
}

// A skeleton, and the bones found in it so far.
struct Search {
  const Skeleton& skeleton;
  std::vector<Vec3> positions;
  std::vector<JointName> names;
  Humanoid found;

  // Earlier findings stand, and no joint is two bones.
  void offer(Bone bone, int joint) {
    if (!found.has(bone) && !found.uses(joint)) found[bone] = joint;
  }
  int parent(int joint) const { return joint < 0 ? -1 : skeleton[joint].parent; }
  float apart(int a, int b) const { return distance(positions[a], positions[b]); }
  // The highest joint under `ancestor` that is so named, or -1.
  int named(Word word, std::optional<Side> side, int ancestor = -1) const {
    for (int joint = ancestor + 1; joint < skeleton.size(); ++joint) {
      const JointName& name = names[joint];
      if (name.word == word && name.side == side && !name.helper && is_under(skeleton, joint, ancestor)) return joint;
    }
    return -1;
  }
};

// A branch that could be a limb, by its two longest bones in a row.
struct Limb {
  int top = -1, end = -1, tip = -1;
  float length = 0;
};

Limb limb_from(const Search& search, int first) {
  std::vector<int> path = longest_branch(search.skeleton, search.positions, first);
  path.insert(path.begin(), first);
  Limb limb;
  for (int k = 2; k < path.size(); ++k) {
    const float length = 2 * std::sqrt(search.apart(path[k - 2], path[k - 1]) * search.apart(path[k - 1], path[k]));
    if (length > limb.length) limb = {path[k - 2], path[k], path.back(), length};
  }
  return limb;
}

// The longest two limbs of equal length that leave each joint, longest first.
std::vector<std::array<Limb, 2>> twin_limbs(const Search& search) {
  std::vector<std::vector<Limb>> leaving(search.skeleton.size());
  for (int joint = 0; joint < search.skeleton.size(); ++joint) {
    if (search.parent(joint) >= 0) leaving[search.parent(joint)].push_back(limb_from(search, joint));
  }
  std::vector<std::array<Limb, 2>> twins;
  for (int fork = 0; fork < leaving.size(); ++fork) {
    std::array<Limb, 2> best;
    for (const Limb& a : leaving[fork]) {
      for (const Limb& b : leaving[fork]) {
        if (a.end >= b.end || a.length <= best[0].length) continue;
        const float unlike =
            std::abs(a.length - b.length) + std::abs(search.apart(fork, a.top) - search.apart(fork, b.top));
        if (unlike < 0.12F * a.length) best = {a, b};
      }
    }
    if (best[0].length > 0) twins.push_back(best);
  }
  std::ranges::stable_sort(twins, std::greater(), [](const auto& pair) { return pair[0].length; });
  return twins;
}

// Of the two longest pairs of limbs the legs fork nearer the root. The toes tell front from back, and so left from
// right.
void find_ends_by_symmetry(Search& search) {
  const auto twins = twin_limbs(search);
  if (twins.size() < 2) return;
  const auto depth = [&](const std::array<Limb, 2>& pair) {
    return path_down(search.skeleton, -1, common_ancestor(search.skeleton, pair[0].end, pair[1].end)).size();
  };
  const bool legs_first = depth(twins[0]) <= depth(twins[1]);
  const std::array<Limb, 2>&legs = twins[legs_first ? 0 : 1], &arms = twins[legs_first ? 1 : 0];

  const std::vector<Vec3>& at = search.positions;
  const Vec3 up = at[arms[0].top] + at[arms[1].top] - at[legs[0].top] - at[legs[1].top];
  const Vec3 toes = at[legs[0].tip] - at[legs[0].end] + at[legs[1].tip] - at[legs[1].end];
  const Vec3 left = cross(up, toes + Vec3{0, 0, 0.01F * legs[0].length});
  for (const auto& [pair, end] : {std::pair(legs, left_foot), std::pair(arms, left_hand)}) {
    const bool left_first = dot(at[pair[0].top] - at[pair[1].top], left) > 0;
    search.offer(end, pair[left_first ? 0 : 1].end);
    search.offer(on_side(Side::right, end), pair[left_first ? 1 : 0].end);
  }
}

// Counts bones up from a hand or foot, which settles what "shoulder" and "leg" mean. A run of joints with one word,
// as twist joints make, is one bone. Where names run out, any joint that stands apart from the last will do.
void find_limb(Search& search, Bone end, Side side) {
  const int last = search.found[on_side(side, end)],
            twin = search.found[on_side(side == Side::left ? Side::right : Side::left, end)];
  if (last < 0 || twin < 0) return;
  const std::vector<int> path =
      path_down(search.skeleton, common_ancestor(search.skeleton, last, twin), search.parent(last));
  std::vector<int> named, placed;
  for (int k = 0; k < path.size(); ++k) {
    const JointName& name = search.names[path[k]];
    if (name.helper) continue;
    if (name.word != Word::none && (named.empty() || search.names[named.back()].word != name.word))
      named.push_back(path[k]);
    const int next = k + 1 < path.size() ? path[k + 1] : last;
    if (search.apart(path[k], next) > 0.02F * search.apart(path[0], last)) placed.push_back(path[k]);
  }
  const std::vector<int>& bones = named.size() >= 2 ? named : placed;
  const int count = std::min<int>(bones.size(), end == left_hand ? 3 : 2);
  for (int k = 1; k <= count; ++k) search.offer(on_side(side, end) + -k, bones[bones.size() - k]);
}

// Rigify's deforming bones hang from its controls, not from each other, and are all "spine" from hips to head.
void find_rigify_trunk(Search& search) {
  const auto joint = [&](const std::string& name) { return joint_named(search.skeleton, {"DEF-" + name, name}); };
  if (joint("spine.006") < 0) return;
  for (const auto& [bone, name] : {std::pair(hips, "spine"),
                                   {spine, "spine.001"},
                                   {chest, "spine.002"},
                                   {upper_chest, "spine.003"},
                                   {neck, "spine.004"},
                                   {head, "spine.006"},
                                   {left_shoulder, "shoulder.L"},
                                   {right_shoulder, "shoulder.R"}}) {
    search.offer(bone, joint(name));
  }
}

// With no name to go by, the head ends the branch that carries on from the shoulders, short of any marker at its top.
int unnamed_head(const Search& search, int shoulders) {
  const Humanoid& found = search.found;
  const Vec3 up = normalize(search.positions[shoulders] - search.positions[found[hips]]);
  const auto rise = [&](int joint) { return dot(search.positions[joint] - search.positions[shoulders], up); };
  int top = shoulders;
  for (int joint = shoulders + 1; joint < search.skeleton.size(); ++joint) {
    const auto apart_from = [&](Bone arm) { return common_ancestor(search.skeleton, joint, found[arm]) == shoulders; };
    if (apart_from(left_hand) && apart_from(right_hand) && !search.names[joint].helper && rise(joint) > rise(top))
      top = joint;
  }
  const std::vector<int> path = path_down(search.skeleton, shoulders, top);
  if (path.size() < 3) return path.empty() ? -1 : top;
  const int below = search.parent(top);
  return search.apart(top, below) > 1.2F * search.apart(below, search.parent(below)) ? below : top;
}

void find_trunk(Search& search) {
  Humanoid& found = search.found;
  search.offer(head, search.named(Word::head, {}));
  if (!found.has(left_foot) || !found.has(right_foot) || !found.has(left_hand) || !found.has(right_hand)) return;
  const int shoulders = common_ancestor(search.skeleton, found[left_hand], found[right_hand]);
  const int fork = common_ancestor(search.skeleton,
                                   common_ancestor(search.skeleton, found[left_foot], found[right_foot]), shoulders);
  // Biped hangs the thighs from the first spine joint, above its pelvis.
  for (int joint = fork; joint >= 0; joint = search.parent(joint)) {
    if (search.names[joint].word == Word::hip) search.offer(hips, joint);
  }
  search.offer(hips, fork);
  if (!found.has(hips) || shoulders < 0) return;
  if (!found.has(head)) search.offer(head, unnamed_head(search, shoulders));

  std::vector<int> back = path_down(search.skeleton, common_ancestor(search.skeleton, found[hips], found[head]),
                                    search.parent(found[head]));
  auto first_of_neck = std::ranges::find_if(
      back, [&](int joint) { return joint == found[neck] || search.names[joint].word == Word::neck; });
  if (first_of_neck == back.end()) first_of_neck = std::ranges::upper_bound(back, shoulders);
  if (first_of_neck != back.end()) search.offer(neck, *first_of_neck);
  back.erase(first_of_neck, back.end());
  if (!back.empty()) search.offer(spine, back.front());
  if (back.size() > 1) search.offer(chest, back[(back.size() - 1) / 2 + (back.size() == 2 ? 1 : 0)]);
  if (back.size() > 2) search.offer(upper_chest, back.back());
}

void find_toes(Search& search, Side side) {
  const int foot = search.found[on_side(side, left_foot)];
  if (foot < 0) return;
  search.offer(on_side(side, left_toes), search.named(Word::toe, side, foot));
  const std::vector<int> branch = longest_branch(search.skeleton, search.positions, foot);
  if (!branch.empty() && !search.names[branch[0]].helper) search.offer(on_side(side, left_toes), branch[0]);
}

void find_fingers(Search& search, Side side) {
  for (int finger = 0; finger < 5; ++finger) {
    const Word word = static_cast<Word>(static_cast<int>(Word::thumb) + finger);
    int joint = search.found[on_side(side, left_hand)];
    for (int k = 0; k < 3 && joint >= 0; ++k) {
      joint = search.named(word, side, joint);
      search.offer(on_side(side, left_thumb_metacarpal) + (3 * finger + k), joint);
    }
  }
}

void find_face(Search& search) {
  if (!search.found.has(head)) return;
  search.offer(jaw, search.named(Word::jaw, {}, search.found[head]));
  for (const Side side : both_sides)
    search.offer(on_side(side, left_eye), search.named(Word::eye, side, search.found[head]));
}

}  // namespace

std::string name_of(Bone bone) {
  static constexpr std::array middle{"hips", "spine", "chest", "upperChest", "neck", "head", "jaw"};
  static constexpr std::array limbs{"Eye",      "UpperLeg", "LowerLeg", "Foot", "Toes",
                                    "Shoulder", "UpperArm", "LowerArm", "Hand"};
  static constexpr std::array fingers{"Thumb", "Index", "Middle", "Ring", "Little"};
  static constexpr std::array thumb{"Metacarpal", "Proximal", "Distal"}, other{"Proximal", "Intermediate", "Distal"};
  if (bone < left_eye) return middle[static_cast<int>(bone)];
  const std::string side = bone < right_eye ? "left" : "right";
  const std::size_t place = (static_cast<int>(bone) - middle.size()) % bones_a_side;
  if (place < limbs.size()) return side + limbs[place];
  const std::size_t finger = (place - limbs.size()) / 3;
  return side + fingers[finger] + (finger == 0 ? thumb : other)[(place - limbs.size()) % 3];
}

std::optional<Bone> bone_named(std::string_view name) {
  for (int index = 0; index < bone_count; ++index) {
    if (name_of(hips + index) == name) return hips + index;
  }
  return {};
}

Humanoid find_bones(const Body& body, const BoneNames& given) {
  Search search{body.skeleton, joint_positions(body.skeleton, rest_pose(body.skeleton))};
  for (const Joint& joint : body.skeleton) search.names.push_back(read_joint_name(joint.name));
  for (const auto& [name, joints] : given) {
    if (const auto bone = bone_named(name)) search.offer(*bone, joint_named(body.skeleton, joints));
  }
  for (const auto& [name, joint] : body.stated_bones) {
    if (const auto bone = bone_named(name)) search.offer(*bone, joint);
  }
  for (const Side side : both_sides) {
    search.offer(on_side(side, left_hand), search.named(Word::hand, side));
    search.offer(on_side(side, left_foot), search.named(Word::foot, side));
  }
  find_ends_by_symmetry(search);
  find_rigify_trunk(search);
  for (const Side side : both_sides) {
    find_limb(search, left_hand, side);
    find_limb(search, left_foot, side);
    find_toes(search, side);
    find_fingers(search, side);
  }
  find_trunk(search);
  find_face(search);
  return search.found;
}

std::vector<Bone> missing_bones(const Humanoid& humanoid) {
  std::vector<Bone> needed{hips, head};
  for (const Bone top : {left_upper_arm, right_upper_arm, left_upper_leg, right_upper_leg}) {
    needed.insert(needed.end(), {top, top + 1, top + 2});
  }
  std::erase_if(needed, [&](Bone bone) { return humanoid.has(bone); });
  return needed;
}

Humanoid map_bones(const Body& body, const BoneNames& given) {
  if (body.skeleton.empty()) throw Error("has no skeleton");
  const Humanoid humanoid = find_bones(body, given);
  std::vector<std::string> missing;
  for (const Bone bone : missing_bones(humanoid)) missing.push_back(name_of(bone));
  if (!missing.empty()) throw Error("found no joint for {}; name them with --bone-map", fmt::join(missing, ", "));
  return humanoid;
}

void check_bone_names(const BoneNames& given, std::initializer_list<const Skeleton*> rigs) {
  for (const auto& entry : given) {
    if (!bone_named(entry.first)) {
      throw Error("'{}' is not a bone; bones have VRM 1.0's names, such as hips and leftUpperArm", entry.first);
    }
    const auto has_joint = [&](const Skeleton* rig) { return joint_named(*rig, entry.second) >= 0; };
    if (rigs.size() > 0 && std::ranges::none_of(rigs, has_joint)) {
      throw Error("no joint is named '{}', which the bone map gives for {}", fmt::join(entry.second, "' or '"),
                  entry.first);
    }
  }
}

}  // namespace sartor
