#include "sartor/body/retarget.hpp"

#include "sartor/body/anatomy.hpp"
#include "sartor/body/joint_tree.hpp"
#include "sartor/builtin/builtin.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

using enum Bone;

// Names for the hips, spine, neck and head, and then patterns for one side's thigh, shin, foot, clavicle, arm, forearm
// and hand.
struct Convention {
  std::array<std::string, 4> middle;
  std::array<std::string, 2> sides;
  std::array<std::string, 7> limbs;
};

Body renamed(Body body, const Convention& names) {
  const Humanoid bones = find_bones(body);
  body.stated_bones.clear();
  for (int joint = 0; joint < body.skeleton.size(); ++joint) body.skeleton[joint].name = fmt::format("x{}", joint);
  for (int k = 0; const Bone bone : {hips, spine, neck, head}) body.skeleton[bones[bone]].name = names.middle[k++];
  for (int k = 0; const Bone bone : {left_upper_leg, left_lower_leg, left_foot, left_shoulder, left_upper_arm,
                                     left_lower_arm, left_hand}) {
    for (const Side side : both_sides) {
      body.skeleton[bones[on_side(side, bone)]].name =
          fmt::format(fmt::runtime(names.limbs[k]), names.sides[static_cast<int>(side)]);
    }
    ++k;
  }
  return body;
}

Anatomy anatomy_at(const Body& body, const Clip& clip, float time) {
  return {find_bones(body), joint_positions(body.skeleton, sample_pose(clip, body.skeleton, time))};
}

float lowest_at(const Body& body, const Clip& clip, float time) {
  float lowest = infinity;
  for (const std::vector<Vec3>& part : posed_positions(body, clip, time)) lowest = std::min(lowest, bounds(part).low.y);
  return lowest;
}

TEST(BoneMap, KnowsTheCommonRigs) {
  const Body mannequin = make_mannequin().body;
  const Humanoid truth = find_bones(mannequin);
  const std::vector<Convention> conventions{
      {{"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Neck", "mixamorig:Head"},
       {"mixamorig:Left", "mixamorig:Right"},
       {"{}UpLeg", "{}Leg", "{}Foot", "{}Shoulder", "{}Arm", "{}ForeArm", "{}Hand"}},
      {{"pelvis", "spine_01", "neck_01", "head"},
       {"l", "r"},
       {"thigh_{}", "calf_{}", "foot_{}", "clavicle_{}", "upperarm_{}", "lowerarm_{}", "hand_{}"}},
      {{"hip", "abdomen", "neck", "head"},
       {"l", "r"},
       {"{}Thigh", "{}Shin", "{}Foot", "{}Collar", "{}Shldr", "{}ForeArm", "{}Hand"}},
      {{"Bip01 Pelvis", "Bip01 Spine", "Bip01 Neck", "Bip01 Head"},
       {"Bip01 L ", "Bip01 R "},
       {"{}Thigh", "{}Calf", "{}Foot", "{}Clavicle", "{}UpperArm", "{}Forearm", "{}Hand"}},
      {{"J_Bip_C_Hips", "J_Bip_C_Spine", "J_Bip_C_Neck", "J_Bip_C_Head"},
       {"J_Bip_L_", "J_Bip_R_"},
       {"{}UpperLeg", "{}LowerLeg", "{}Foot", "{}Shoulder", "{}UpperArm", "{}LowerArm", "{}Hand"}}};
  for (const Convention& names : conventions) {
    const Humanoid found = map_bones(renamed(mannequin, names));
    for (const Bone bone : missing_bones({})) EXPECT_EQ(found[bone], truth[bone]) << names.middle[0] << name_of(bone);
  }
}

TEST(BoneMap, TakesGivenNamesOverItsOwnAndRefusesUnknownOnes) {
  const Body body = make_mannequin().body;
  const int chest_joint = find_bones(body)[chest];
  EXPECT_EQ(find_bones(body, {{"spine", {"elsewhere", body.skeleton[chest_joint].name}}})[spine], chest_joint);
  EXPECT_THAT(error_of([&] { check_bone_names({{"hips", {"nothing"}}}, {&body.skeleton}); }),
              testing::HasSubstr("nothing"));
  EXPECT_THAT(error_of([&] { map_bones({.skeleton = {{"root"}, {"tail", 0}}}); }), testing::HasSubstr("leftHand"));
}

TEST(Retarget, GivesTheSameMotionFromCentimetresWithZUp) {
  const Body mannequin = make_mannequin().body, plain = make_walk().body;
  Body other = plain;
  for (Joint& joint : other.skeleton) ++joint.parent;
  other.skeleton.insert(other.skeleton.begin(),
                        {"Armature", -1, {{}, rotation_about({1, 0, 0}, pi / 2), {100, 100, 100}}});
  for (auto& [bone, joint] : other.stated_bones) ++joint;
  for (Channel& channel : other.clips[0].channels) ++channel.target;

  const Clip a = retarget(plain, plain.clips[0], mannequin), b = retarget(other, other.clips[0], mannequin);
  for (const float time : {0.0F, 1.3F, 4.0F}) {
    EXPECT_LT(farthest_apart(anatomy_at(mannequin, a, time).positions, anatomy_at(mannequin, b, time).positions),
              0.005F);
  }
  EXPECT_GT(anatomy_at(mannequin, a, 4).at(hips).z, 4);
}

TEST(Retarget, DropsAnInsertedPoseEvenIfItIsSmeared) {
  const Body mannequin = make_mannequin().body;
  Body source = make_walk().body;
  const Pose rest = rest_pose(source.skeleton);
  Pose raised = rest;
  raised[find_bones(source)[left_upper_arm]].rotation = rotation_about({0, 0, 1}, radians(90));
  for (const int smear : {1, 4}) {
    std::vector<Pose> poses(120, raised);
    for (int key = 0; key < smear; ++key) poses[key] = blend(rest, raised, static_cast<float>(key) / smear);
    const Clip clip = retarget(source, make_clip("wave", source.skeleton, poses, 120), mannequin);
    EXPECT_GT(normalize(anatomy_at(mannequin, clip, 0).along(left_upper_arm)).y, 0.3F) << smear;
  }
}

TEST(Retarget, PlaysEveryRealMotionOnEveryRealRig) {
  SKIP_WITHOUT_REAL_DATA();
  std::vector<Scene> bodies;
  for (const char* name :
       {"mh_body.glb", "mh_lowpoly_game.fbx", "mh_parts.glb", "mh_male_mixamo_names.glb", "quaternius_male.glb"}) {
    bodies.push_back(load_scene(real_data("bodies") / name));
  }
  for (const auto& file : std::filesystem::directory_iterator(real_data("motion"))) {
    const Body source = load_scene(file).body;
    for (const Scene& target : bodies) {
      SCOPED_TRACE(file.path().string() + " on " + target.origin);
      const Clip clip = retarget(source, source.clips[0], target.body, {.seconds = 1.2F});
      float lowest = infinity, thigh_agreement = 0;
      for (int frame = 1; frame <= 10; ++frame) {
        lowest = std::min(lowest, lowest_at(target.body, clip, 0.1F * frame));
        const Vec3 ours = anatomy_at(target.body, clip, 0.1F * frame).along(left_upper_leg);
        const Vec3 theirs = anatomy_at(source, source.clips[0], 0.1F * frame).along(left_upper_leg);
        thigh_agreement += dot(normalize(ours), normalize(theirs)) / 10;
      }
      EXPECT_NEAR(lowest, 0, 0.015F);
      EXPECT_GT(thigh_agreement, std::cos(radians(15)));
    }
  }
}

}  // namespace
}  // namespace sartor::test
