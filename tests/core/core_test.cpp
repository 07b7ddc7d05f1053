#include <atomic>
#include <random>

#include "probe_kernel.hpp"
#include "sartor/core/launch.hpp"
#include "sartor/core/transform.hpp"
#include "support/files.hpp"

namespace sartor {
namespace {

TEST(Lanes, ReachMemoryAsPlainLoopsDoOnEveryInstructionSet) {
  constexpr int count = 64;
  std::mt19937 random(1);
  const auto whole = [&] { return static_cast<float>(random() % 100); };
  Buffer<Vec4> values(count);
  Buffer<int> indices(2 * count);
  Buffer<float> weights(2 * count);
  std::ranges::generate(values, [&] { return Vec4{whole(), whole(), whole(), whole()}; });
  std::ranges::generate(indices, [&] { return random() % count; });
  std::ranges::generate(weights, whole);

  for (const InstructionSet set : supported_instruction_sets()) {
    SCOPED_TRACE(name_of(set));
    set_instruction_set(set);
    Buffer<Vec4> swizzled(count), gathered(count), summed(count);
    launch(ProbeKernel{values.data(), indices.data(), weights.data(), count, swizzled.data(), gathered.data(),
                       summed.data()},
           count, block_size);
    for (int i = 0; i < count; ++i) {
      EXPECT_EQ(swizzled[i], (Vec4{values[i].w, values[i].x, values[i].y * weights[i], values[i].z}));
      EXPECT_EQ(gathered[i], values[indices[i]]);
      EXPECT_EQ(summed[i], values[indices[i]] * weights[i] + values[indices[i + count]] * weights[i + count]);
    }
  }
}

TEST(Parallel, VisitsEachIndexOnceWithAnyThreadCount) {
  for (const int threads : {1, 2, 7}) {
    set_thread_count(threads);
    std::vector<int> visits(1001);
    for (int round = 0; round < 500; ++round) parallel_for(1001, 16, [&](int index) { ++visits[index]; });
    EXPECT_THAT(visits, testing::Each(500));
  }
}

TEST(Parallel, RunsLoopsInsideLoops) {
  set_thread_count(3);
  std::atomic<int> visits = 0;
  parallel_for(20, 1, [&](int) { parallel_for(30, 1, [&](int) { ++visits; }); });
  EXPECT_EQ(visits, 600);
}

TEST(Parallel, HandsAnErrorToTheCallerAndCarriesOn) {
  set_thread_count(3);
  const auto fail_at = [](int bad) {
    parallel_for(100, 1, [&](int index) {
      if (index == bad) throw Error("at {}", index);
    });
  };
  EXPECT_EQ(test::error_of([&] { fail_at(77); }), "at 77");
  EXPECT_EQ(test::error_of([&] { fail_at(-1); }), "");
}

TEST(Transform, SurvivesATripThroughAMatrix) {
  std::mt19937 random(2);
  std::normal_distribution<float> any;
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 point{any(random), any(random), any(random)};
    const Quat turn = rotation_about({any(random), any(random), any(random)}, 3 * any(random));
    const Affine map = to_affine({{1, 2, 3}, turn, {2, trial % 2 == 0 ? 0.5F : -0.5F, 1}});
    EXPECT_LT(distance(to_affine(to_transform(map)) * point, map * point), 1e-4);
    EXPECT_LT(distance(inverse(map) * (map * point), point), 1e-4);
  }
}

TEST(Transform, TurnsOneDirectionIntoAnother) {
  const Vec3 from = normalize(Vec3{1, 2, 3});
  for (const Vec3 to : {from, -from, Vec3{0, 1, 0}}) EXPECT_LT(distance(rotation_between(from, to) * from, to), 1e-5);
  const Quat halfway = slerp({}, rotation_about({0, 0, 1}, radians(120)), 0.75F);
  EXPECT_LT(distance(halfway * Vec3{1, 0, 0}, Vec3{0, 1, 0}), 1e-5);
}

}  // namespace
}  // namespace sartor
