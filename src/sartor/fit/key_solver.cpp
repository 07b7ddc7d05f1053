#include "sartor/fit/key_solver.hpp"

#include "sartor/fit/key_energy.hpp"

namespace sartor {
namespace {

using Vector = KeyEnergy::Vector;

// Rounds of searching for contacts and then taking steps. Contacts start soft and firm up while the tether shortens.
struct Schedule {
  int firming_rounds, firm_rounds, steps_a_round;
};

constexpr Schedule with_keys{7, 5, 7}, at_rest{4, 3, 5};
constexpr float first_firmness = 0.02F;
constexpr float first_tether = 0.15F, last_tether = 0.015F;  // m.
// Of the clearances, for a rest shape that is to be kept. Keys need the whole, since they are blended.
constexpr float rest_share = 0.55F;

// L-BFGS (Nocedal and Wright, "Numerical Optimization", algorithm 7.4), which keeps its arrays between runs.
class Minimiser {
 public:
  void run(KeyEnergy& energy, Vector& shifts, int steps) {
    moves_.resize(steps), changes_.resize(steps), curvatures_.resize(steps);
    double value = energy.evaluate(shifts, gradient_);
    for (int step = 0, known = 0; step < steps; ++step) {
      Vector &move = moves_[known], &change = changes_[known];
      find_direction(energy, known, move);
      const double slope = -move.dot(gradient_);
      if (!(slope < -1e-12)) return;

      float reach = 1;
      for (int attempt = 0;; ++attempt) {
        trial_ = shifts - move * reach;
        const double trial_value = energy.evaluate(trial_, change);
        if (trial_value < value + 1e-4 * reach * slope) {
          value = trial_value;
          break;
        }
        if (attempt == 5) return;
        const double best = -slope * reach / (2 * (trial_value - value - slope * reach));
        reach *= best > 0.1 ? std::min(best, 0.5) : 0.1;
      }
      shifts.swap(trial_);
      gradient_.swap(change);
      move *= -reach;
      change = gradient_ - change;
      curvatures_[known] = move.dot(change);
      if (curvatures_[known] > 0) ++known;
    }
  }

 private:
  // Uphill.
  void find_direction(KeyEnergy& energy, int known, Vector& direction) const {
    std::vector<float> amounts(known);
    direction = gradient_;
    for (int at = known - 1; at >= 0; --at) {
      amounts[at] = moves_[at].dot(direction) / curvatures_[at];
      direction -= changes_[at] * amounts[at];
    }
    energy.precondition(direction);
    for (int at = 0; at < known; ++at)
      direction += moves_[at] * (amounts[at] - changes_[at].dot(direction) / curvatures_[at]);
  }

  Vector gradient_, trial_;
  std::vector<Vector> moves_, changes_;
  std::vector<float> curvatures_;
};

// Only the solver knows how far contact pushes a belly out, so cloth is let down from it again between rounds.
void hang_again(const KeyProblem& problem, Vector& shifts) {
  if (problem.falls.empty()) return;
  KeyTable cloth = problem.targets;
  const Eigen::Map<const Vector> targets(problem.targets.values().data(), shifts.size());
  Eigen::Map<Vector> values(cloth.values().data(), shifts.size());
  values += shifts;
  for (int column = cloth.keys() > 0 ? 1 : 0; column < cloth.columns(); ++column) {
    std::vector<Vec3> offsets = cloth.column(column);
    for (int vertex = 0; column == 0 && vertex < offsets.size(); ++vertex)
      offsets[vertex] -= problem.cut.positions[vertex];
    hang(offsets, problem.falls);
    for (int vertex = 0; column == 0 && vertex < offsets.size(); ++vertex)
      offsets[vertex] += problem.cut.positions[vertex];
    cloth.set_column(column, offsets);
  }
  shifts = values - targets;
}

}  // namespace

KeyTable solve_keys(const KeyProblem& problem, std::span<const Obstacle> obstacles, const Progress& progress) {
  KeyEnergy energy(problem);
  ContactSearch search(problem.cut, problem.clearances, problem.overlaps, obstacles,
                       problem.keeps_rest ? rest_share : 1);
  Minimiser minimiser;
  const auto [firming_rounds, firm_rounds, steps] = problem.targets.keys() > 0 ? with_keys : at_rest;
  Vector shifts = Vector::Zero(std::ssize(problem.targets.values()));
  for (int round = 0; round < firming_rounds + firm_rounds; ++round) {
    progress.advance("fitting", round, firming_rounds + firm_rounds);
    const float ripeness = std::min(1.0F * round / firming_rounds, 1.0F);
    if (round >= 2 && round <= firming_rounds + 1) hang_again(problem, shifts);
    energy.set_contacts(search.find(energy.cloth_at(shifts)), std::pow(first_firmness, 1 - ripeness));
    energy.tether(shifts, first_tether * std::pow(last_tether / first_tether, ripeness));
    if (round <= firming_rounds) energy.refactor();
    minimiser.run(energy, shifts, round > firming_rounds + 1 ? steps - 2 : steps);
  }
  return energy.cloth_at(shifts);
}

}  // namespace sartor
