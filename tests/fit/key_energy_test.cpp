#include "sartor/fit/key_energy.hpp"

#include "sartor/geometry/weld.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

TEST(KeyEnergy, GradientAgreesWithFiniteDifferences) {
  const Surface tube = weld(make_tube(0.15F, 0, 0.4F, 8)).surface;
  KeyProblem problem{.cut = tube,
                     .ties = {{0, 20, 1}},
                     .targets = KeyTable(tube.positions, 3),
                     .guides = KeyTable(tube.positions, 3),
                     .pulls = std::vector(tube.positions.size(), 0.1F)};
  for (int column = 1; column <= 3; ++column) {
    for (int vertex = 0; const Vec3 p : tube.positions)
      problem.targets.set(vertex++, column, Vec3{p.x, 0.02F, p.z * p.y * column} * 0.3F);
  }
  Blend pair;
  pair.add(1), pair.add(3, 0.5F);
  KeyEnergy::Vector shifts(problem.targets.values().size()), gradient, unused;
  for (int at = 0; at < shifts.size(); ++at) shifts[at] = at % block_size < 4 ? 0.003F * std::sin(1.7F * at) : 0;

  for_each_instruction_set([&](std::string_view set) {
    KeyEnergy energy(problem);
    energy.set_contacts({{{3, 4, 12}, {0.2F, 0.3F, 0.5F}, pair, {0.6F, 0.8F, 0}, 1, 50}}, 1);
    energy.tether(shifts * 0.5F, 0.1F);
    energy.evaluate(shifts, gradient);
    for (const int vertex : {3, 12, 20, 41}) {
      for (int coordinate = 0; coordinate < 12; ++coordinate) {
        constexpr float step = 1e-3F;
        const int at = (3 * vertex + coordinate % 3) * block_size + coordinate / 3;
        const KeyEnergy::Vector move = KeyEnergy::Vector::Unit(shifts.size(), at) * step;
        const double slope =
            (energy.evaluate(shifts + move, unused) - energy.evaluate(shifts - move, unused)) / (2 * step);
        EXPECT_NEAR(gradient[at], slope, 2e-3 + 0.01 * std::abs(slope)) << set << ' ' << vertex << ' ' << coordinate;
      }
    }
  });
}

}  // namespace
}  // namespace sartor::test
