#include "crossings.hpp"
#include "sartor/body/humanoid.hpp"
#include "sartor/builtin/builtin.hpp"
#include "support/files.hpp"

namespace sartor {
namespace {

const Body& mannequin() {
  static const Body body = make_mannequin().body;
  return body;
}

const Part& skin_part() { return mannequin().parts.front(); }

float volume(const Surface& surface) {
  float sum = 0;
  for (const Triangle& t : surface.triangles)
    sum += dot(surface.positions[t[0]], area_normal(surface.positions, t)) / 6;
  return sum;
}

Surface with_key(const std::string& name) {
  std::vector<float> weights;
  for (const ShapeKey& key : skin_part().keys) weights.push_back(key.name == name ? 1 : 0);
  return {morphed_positions(skin_part(), weights), skin_part().mesh.triangles};
}

// The edges that are creased by more than 120° and were not nearly so in `base`, as the webs between fingers are.
int new_creases(const Surface& surface, const Surface& base) {
  const Edges edges = find_edges(surface.triangles);
  const auto cosine = [&](const Surface& of, int edge) {
    const auto normal = [&](int k) {
      return normalize(area_normal(of.positions, of.triangles[edges.sides_on(edge)[k] / 3]));
    };
    return dot(normal(0), normal(1));
  };
  int count = 0;
  for (int edge = 0; edge < edges.size(); ++edge)
    count += cosine(surface, edge) < std::min(-0.5F, cosine(base, edge) - 0.2F) ? 1 : 0;
  return count;
}

TEST(Mannequin, IsOneClosedSurfaceWithNoHandles) {
  const Mesh& mesh = skin_part().mesh;
  const Edges edges = find_edges(mesh.triangles);
  for (int e = 0; e < edges.size(); ++e) {
    const auto sides = edges.sides_on(e);
    ASSERT_EQ(sides.size(), 2);
    ASSERT_EQ(corner(mesh.triangles, sides[0], 0), corner(mesh.triangles, sides[1], 1));
  }
  EXPECT_EQ(label_count(find_pieces(mesh)), 1);
  EXPECT_EQ(mesh.positions.size() + mesh.triangles.size() - edges.size(), 2);
}

TEST(Mannequin, HasAHumanSizeAndStandsOnTheFloor) {
  const Box box = bounds(skin_part().mesh.positions);
  EXPECT_EQ(box.low.y, 0);
  EXPECT_NEAR(box.high.y, 1.75F, 0.005F);
  EXPECT_NEAR(box.centre().x, 0, 1e-5F);
  EXPECT_NEAR(volume(skin_part().mesh), 0.053F, 0.008F);
}

TEST(Mannequin, KeysDoWhatTheySayAndFoldNothingOver) {
  const Surface& base = skin_part().mesh;
  EXPECT_GT(volume(with_key("heavy")), 1.3F * volume(base));
  EXPECT_LT(volume(with_key("thin")), 0.9F * volume(base));
  EXPECT_GT(bounds(with_key("tall").positions).high.y, 1.9F);
  EXPECT_LT(bounds(with_key("short").positions).high.y, 1.6F);
  for (const ShapeKey& key : skin_part().keys) {
    SCOPED_TRACE(key.name);
    const Surface shaped = with_key(key.name);
    EXPECT_EQ(bounds(shaped.positions).low.y, 0);
    EXPECT_EQ(new_creases(shaped, base), 0);
    const std::vector<Vec3> normals = vertex_normals(shaped.positions, shaped.triangles);
    for (std::size_t v = 0; v < normals.size(); ++v) {
      ASSERT_LT(distance(skin_part().mesh.normals[v] + key.normals[v], normals[v]), 1e-3F);
    }
  }
}

TEST(Mannequin, HasAHumanoidRigWithItsJointsInside) {
  const Humanoid bones = map_bones(mannequin());
  const SurfaceIndex index(skin_part().mesh);
  const std::vector<Affine> world = world_from_joints(mannequin().skeleton, rest_pose(mannequin().skeleton));
  for (int joint = 0; joint < world.size(); ++joint) {
    const std::string& name = mannequin().skeleton[joint].name;
    EXPECT_EQ(bones[bone_named(name).value()], joint);
    const SurfacePoint near = index.nearest(world[joint].translation);
    const Vec3 outward = area_normal(index.surface().positions, index.surface().triangles[near.triangle]);
    EXPECT_GT(dot(near.position - world[joint].translation, outward), 0) << name;
  }
}

TEST(Builtins, AreFoundByName) {
  for (const char* name : {"mannequin", "skirt", "walk"}) EXPECT_EQ(find_builtin(name).value().origin, name);
  EXPECT_FALSE(find_builtin("mannequin.glb"));
}

class Motion : public testing::TestWithParam<const char*> {
 protected:
  const Clip clip = find_builtin(GetParam()).value().body.clips.front();

  std::vector<Vec3> posed(float time) const { return posed_positions(mannequin(), clip, time).front(); }
};

TEST_P(Motion, KeepsAFootOnTheFloorThatDoesNotSkate) {
  constexpr float step = 1.0F / 30, touching = 0.001F;
  std::vector<Vec3> before = posed(0);
  for (int frame = 1; frame * step < duration(clip); ++frame) {
    std::vector<Vec3> now = posed(frame * step);
    ASSERT_NEAR(bounds(now).low.y, 0, touching) << frame;
    // A foot may pivot or roll, so it is the stillest point of contact that counts.
    float stillest = infinity;
    for (std::size_t v = 0; v < now.size(); ++v) {
      if (now[v].y < 3 * touching) stillest = std::min(stillest, length((now[v] - before[v]) * Vec3{1, 0, 1}));
    }
    ASSERT_LT(stillest, 0.002F) << frame;
    before = std::move(now);
  }
}

TEST_P(Motion, HasNoJerks) {
  constexpr float step = 1.0F / 60;
  const Skeleton& skeleton = mannequin().skeleton;
  const auto at = [&](int frame) { return world_from_joints(skeleton, sample_pose(clip, skeleton, frame * step)); };
  for (int frame = 1; (frame + 1) * step < duration(clip); ++frame) {
    const std::vector<Affine> before = at(frame - 1), now = at(frame), after = at(frame + 1);
    for (std::size_t j = 0; j < now.size(); ++j) {
      const Vec3 change = before[j].translation - 2 * now[j].translation + after[j].translation;
      ASSERT_LT(length(change) / (step * step), 6 * 9.81F) << skeleton[j].name << " at " << frame * step;
    }
  }
}

TEST_P(Motion, PassesNoLimbThroughTheBody) {
  const Humanoid bones = map_bones(mannequin());
  for (int frame = 0; frame * 0.21F < duration(clip); ++frame) {
    const Surface whole{posed(frame * 0.21F), skin_part().mesh.triangles};
    for (const Bone root : {Bone::left_upper_arm, Bone::right_upper_arm, Bone::right_upper_leg}) {
      // How many joints beyond the limb's root a triangle lies; negative if it is not on this limb.
      const auto depth = [&](const Triangle& t) {
        int steps = 0, joint = skin_part().influences[t[0]].joints[0];
        for (; joint >= 0 && joint != bones[root]; joint = mannequin().skeleton[joint].parent) ++steps;
        return joint < 0 ? -1 : steps;
      };
      Surface limb = whole, rest = whole;
      std::erase_if(limb.triangles, [&](const Triangle& t) { return depth(t) < 1; });
      std::erase_if(rest.triangles, [&](const Triangle& t) { return depth(t) >= 0; });
      ASSERT_EQ(test::count_crossings(limb, SurfaceIndex(rest)), 0) << name_of(root) << " at " << frame * 0.21F;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Builtins, Motion, testing::Values("walk", "twirl"),
                         [](const auto& test) { return test.param; });

TEST(Twirl, TurnsTwiceAndEndsFacingFront) {
  const Body dancer = make_twirl().body;
  const Clip& clip = dancer.clips.front();
  float turned = 0;
  Vec3 before{0, 0, 1};
  for (int frame = 0; frame <= 30 * duration(clip); ++frame) {
    const Vec3 facing = sample_pose(clip, dancer.skeleton, frame / 30.0F).front().rotation * Vec3{0, 0, 1};
    turned += std::atan2(cross(before, facing).y, before.x * facing.x + before.z * facing.z);
    before = facing;
  }
  EXPECT_NEAR(turned, 4 * pi, radians(20));
}

}  // namespace
}  // namespace sartor
