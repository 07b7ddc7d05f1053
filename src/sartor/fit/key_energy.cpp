#include "sartor/fit/key_energy.hpp"

#include <numeric>
#include <random>

#include <Eigen/Cholesky>

#include "sartor/core/error.hpp"
#include "sartor/core/launch.hpp"
#include "sartor/geometry/smoothness_matrix.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr Smoothness smoothness{0.3F, square(0.022F)};
constexpr float rest_stiffness = 200;
constexpr float contact_knee = 0.004F;  // m of depth, beyond which a contact pushes no harder.
constexpr float least_target = 3e-4F;   // m.
constexpr float key_reach = 0.1F;       // m.
constexpr float stiffest_link = 10;
constexpr float least_area = 2e-6F;  // m², which keeps slivers from being stiff beyond what floats can follow.

Eigen::Map<const Eigen::VectorXf> as_vector(const KeyTable& table) {
  return {table.values().data(), std::ssize(table.values())};
}

std::vector<CutTriangle> measure_triangles(const Surface& cut) {
  std::vector<CutTriangle> triangles;
  for (const Triangle& t : cut.triangles) {
    const Vec3 ab = cut.positions[t[1]] - cut.positions[t[0]], ac = cut.positions[t[2]] - cut.positions[t[0]];
    if (is_sliver(cut.positions, t)) continue;
    const float base = length(ab), along = dot(ab, ac) / base, height = length(cross(ab, ac)) / base;
    triangles.push_back({t, 1 / base, -along / (base * height), 1 / height, base * height / 2});
  }
  return triangles;
}

// 1 where a key may move a vertex: within reach of where its target does. Empty if that is everywhere.
Eigen::VectorXf find_freedom(const KeyProblem& problem) {
  const Edges edges = find_edges(problem.cut.triangles);
  KeyTable freedom(problem.targets.points(), problem.targets.keys());
  std::ranges::fill(freedom.values(), 1);
  for (int column = 1; column < freedom.columns(); ++column) {
    std::vector<int> moved;
    for (int vertex = 0; vertex < freedom.points(); ++vertex) {
      if (length_squared(problem.targets.get(vertex, column)) > square(least_target)) moved.push_back(vertex);
    }
    for (int vertex = 0; const float away : path_lengths(problem.cut, edges, moved, key_reach))
      freedom.set(vertex++, column, away < key_reach ? Vec3{1, 1, 1} : Vec3{});
  }
  return as_vector(freedom).minCoeff() > 0 ? Eigen::VectorXf{} : as_vector(freedom);
}

}  // namespace

KeyEnergy::KeyEnergy(const KeyProblem& problem)
    : problem_(problem),
      cloth_(problem.targets),
      detail_(as_vector(problem.targets) - as_vector(problem.guides)),
      freedom_(find_freedom(problem)) {
  choose_blends();
  std::vector<Link> links = cotangent_links(problem.cut);
  for (Link& link : links) link.weight = std::min(link.weight, stiffest_link);
  std::vector<float> areas = vertex_areas(problem.cut);
  for (float& area : areas) plates_.push_back(smoothness.plate / (area += least_area));
  links.insert(links.end(), problem.ties.begin(), problem.ties.end());
  links_ = Neighbours(std::ssize(areas), links);
  membranes_.assign(areas.size(), smoothness.membrane);
  ones_.assign(areas.size(), 1);
  if (problem.keeps_cut) triangles_ = measure_triangles(problem.cut);

  stiffness_ = smoothness_matrix(links, areas, {std::sqrt(smoothness.plate)});
  factors_.analyzePattern(stiffness_);

  for (Vector* scratch : {&rough_, &bent_, &force_}) scratch->resize(detail_.size());
  areas_ = areas;
  blended_.resize(3 * areas.size() * blend_weights_.size());
  blended_gradient_.resize(blended_.size());
}

// The rest shape and each key alone weigh 1, and a sample of pairs and triples weighs as much as the keys together.
void KeyEnergy::choose_blends() {
  const int keys = cloth_.keys(), columns = cloth_.columns();
  const int count = keys < 2 ? block_size : padded(columns + std::max(keys, cloth_.points() < 5000 ? 36 : 20));
  blends_from_columns_ = Matrix::Zero(cloth_.stride(), count);
  blend_weights_.assign(count, keys < 2 ? 0 : 1.0F * keys / (count - columns));
  std::minstd_rand random;
  for (int blend = 0; blend < count; ++blend) {
    blends_from_columns_(0, blend) = 1;
    if (blend < columns) {
      blends_from_columns_(blend, blend) = blend_weights_[blend] = 1;
    } else if (keys >= 2) {
      blends_from_columns_(1 + blend % keys, blend) = 1;
      for (int more = 0; more < 2; ++more) blends_from_columns_(1 + random() % keys, blend) = 1;
    }
  }
  columns_from_blends_ = blends_from_columns_.transpose();
  gram_ = blends_from_columns_ * Eigen::Map<Vector>(blend_weights_.data(), count).asDiagonal() * columns_from_blends_;
  // The quadratic terms take all pairs alike, as a sample would let unrelated keys disturb each other.
  if (keys >= 2) {
    auto among_keys = gram_.block(1, 1, keys, keys);
    const float alone = among_keys.trace() / keys,
                paired = (among_keys.sum() - among_keys.trace()) / (keys * (keys - 1));
    among_keys.setConstant(paired);
    among_keys.diagonal().setConstant(alone);
    gram_.row(0).segment(1, keys).setConstant(alone);
    gram_.col(0).segment(1, keys).setConstant(alone);
  }
  if (problem_.keeps_rest && keys > 0) gram_(0, 0) += rest_stiffness * std::max(1.0F, keys / 9.0F);
  rest_boost_ = std::max(gram_(0, 0) / 10, 1.0F);
  inverse_gram_ = Matrix::Zero(gram_.rows(), gram_.cols());
  inverse_gram_.topLeftCorner(columns, columns) =
      gram_.topLeftCorner(columns, columns).llt().solve(Matrix::Identity(columns, columns));
}

const KeyTable& KeyEnergy::cloth_at(const Vector& shifts) {
  Eigen::Map<Vector>(cloth_.values().data(), shifts.size()) = as_vector(problem_.targets) + shifts;
  return cloth_;
}

void KeyEnergy::set_contacts(std::vector<KeyContact> contacts, float firmness) {
  contacts_ = std::move(contacts);
  for (KeyContact& contact : contacts_)
    contact.stiffness *= contact.blend.size == 0 ? firmness * rest_boost_ : firmness;
  depths_.resize(contacts_.size());
}

void KeyEnergy::tether(const Vector& shifts, float reach) {
  const int stride = 3 * cloth_.stride();
  centres_ = shifts;
  pulls_ = problem_.pulls;
  for (int vertex = 0; vertex < pulls_.size(); ++vertex) {
    const float tether = areas_[vertex] / square(reach);
    pulls_[vertex] += tether;
    centres_.segment(Eigen::Index{1} * vertex * stride, stride) *= tether / pulls_[vertex];
    for (int axis = 0; axis < 3 && problem_.keeps_rest; ++axis)
      centres_[Eigen::Index{1} * vertex * stride + axis * cloth_.stride()] = 0;
  }
  quadratic_gradient(Vector::Zero(shifts.size()), gradient_at_zero_);
}

// The pulls D and the plate, D + p L M⁻¹ L, are within a small factor of R M⁻¹ R, where R = √(D M) + √p L (Pearson and
// Wathen 2012). R is far cheaper to factor. A contact is stiff along one axis in one blend, so D takes only a share of
// it.
void KeyEnergy::refactor() {
  const float share = cloth_.keys() > 0 ? 0.06F : 0.3F;
  std::vector<float> diagonal = pulls_;
  for (const KeyContact& contact : contacts_) {
    for (int k = 0; k < 4 && contact.slack < 0.0005F; ++k)
      diagonal[contact.vertices[k]] +=
          share * contact.stiffness / (contact.blend.size == 0 ? rest_boost_ : 1) * square(contact.shares[k]);
  }
  Eigen::SparseMatrix<double> matrix = stiffness_;
  for (int vertex = 0; vertex < diagonal.size(); ++vertex)
    matrix.coeffRef(vertex, vertex) += std::sqrt(diagonal[vertex] * areas_[vertex]);
  factors_.factorize(matrix);
  if (factors_.info() != Eigen::Success) throw Error("the mesh is too degenerate to solve on");

  upper_ = factors_.matrixL().nestedExpression().cast<float>().transpose();
  lower_ = upper_.transpose();
  inverse_diagonal_ = factors_.vectorD().cwiseInverse().cast<float>();
}

void KeyEnergy::multiply(const float* in, const Matrix& matrix, int depth, float* out, bool adds) const {
  launch(RowProductKernel{in, matrix.data(), out, static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()),
                          depth, adds},
         3 * cloth_.points());
}

double KeyEnergy::evaluate(const Vector& shifts, Vector& gradient) {
  cloth_at(shifts);
  quadratic_gradient(shifts, gradient);
  // That gradient is linear in the shifts, so the energy is their product with its mean since they were zero.
  const double quadratic = 0.5 * shifts.dot(gradient + gradient_at_zero_), skew = add_skew(gradient);
  return quadratic + skew + add_contacts(gradient);
}

void KeyEnergy::quadratic_gradient(const Vector& shifts, Vector& gradient) {
  const SparseRows links{links_.starts.data(), links_.vertices.data(), links_.weights.data()};
  const int stride = 3 * cloth_.stride(), count = cloth_.points();
  rough_ = shifts + detail_;
  astray_ = shifts - centres_;
  launch(LaplacianKernel{links, rough_.data(), plates_.data(), rough_.data(), membranes_.data(), bent_.data(), stride},
         count, 512);
  launch(LaplacianKernel{links, bent_.data(), ones_.data(), astray_.data(), pulls_.data(), force_.data(), stride},
         count, 512);
  gradient.resize(shifts.size());
  multiply(force_.data(), gram_, cloth_.columns(), gradient.data());
}

double KeyEnergy::add_skew(Vector& gradient) {
  if (triangles_.empty()) return 0;
  const int blends = std::ssize(blend_weights_);
  std::vector<float> energies(blends);
  multiply(cloth_.values().data(), blends_from_columns_, cloth_.columns(), blended_.data());
  launch(SkewKernel{triangles_.data(), blended_.data(), blend_weights_.data(), blended_gradient_.data(),
                    energies.data(), static_cast<int>(triangles_.size()), cloth_.points(), blends},
         blends / block_size, 1);
  multiply(blended_gradient_.data(), columns_from_blends_, cloth_.keys() < 2 ? cloth_.columns() : blends,
           gradient.data(), true);
  return std::accumulate(energies.begin(), energies.end(), 0.0);
}

double KeyEnergy::add_contacts(Vector& gradient) {
  parallel_for(std::ssize(contacts_), 1024, [&](int index) {
    const KeyContact& contact = contacts_[index];
    depths_[index] = contact.least - dot(contact.normal, point_of(contact, cloth_));
  });

  double energy = 0;
  const int stride = cloth_.stride();
  for (int index = 0; index < contacts_.size(); ++index) {
    if (depths_[index] <= 0) continue;
    const auto& [vertices, shares, blend, normal, least, stiffness, slack] = contacts_[index];
    const float capped = std::min(depths_[index], contact_knee);
    energy += stiffness * capped * (depths_[index] - capped / 2);
    for (int k = 0; k < 4; ++k) {
      for (int axis = 0; axis < 3 && shares[k] != 0; ++axis) {
        float* row = gradient.data() + (Eigen::Index{3} * vertices[k] + axis) * stride;
        const float push = stiffness * capped * shares[k] * normal[axis];
        row[0] -= push;
        for (int key = 0; key < blend.size; ++key) row[blend.columns[key]] -= push * blend.weights[key];
      }
    }
  }
  return energy;
}

// The Hessian is taken to be the blends' Gram matrix ⊗ one sparse matrix over the vertices.
void KeyEnergy::precondition(Vector& vector) {
  const auto rows = [](const auto& matrix) {
    return SparseRows{matrix.outerIndexPtr(), matrix.innerIndexPtr(), matrix.valuePtr()};
  };
  if (freedom_.size() > 0) vector.array() *= freedom_.array();
  multiply(vector.data(), inverse_gram_, cloth_.columns(), force_.data());

  // Substitution is bound by memory, so it works on each block of values packed tightly, in the factor's order.
  const int count = cloth_.points(), columns = cloth_.columns(), blocks = padded(3 * columns) / block_size;
  const int* order = factors_.permutationPinv().indices().data();
  packed_.resize(std::size_t{1} * blocks * count * block_size);
  parallel_for(blocks, 1, [&](int block) {
    const int used = std::min(block_size, 3 * columns - block * block_size);
    std::array<int, block_size> places{};
    for (int lane = 0, at = block * block_size; lane < used; ++lane, ++at)
      places[lane] = at / columns * cloth_.stride() + at % columns;
    float* packed = packed_.data() + std::size_t{1} * block * count * block_size;
    const auto start = [&](int row) { return Eigen::Index{3} * order[row] * cloth_.stride(); };
    for (int row = 0; row < count; ++row) {
      for (int lane = 0; lane < used; ++lane) packed[row * block_size + lane] = force_[start(row) + places[lane]];
    }
    launch_here(
        SubstitutionKernel{rows(lower_), rows(upper_), order, inverse_diagonal_.data(), areas_.data(), packed, count},
        0, block_size);
    for (int row = 0; row < count; ++row) {
      for (int lane = 0; lane < used; ++lane) force_[start(row) + places[lane]] = packed[row * block_size + lane];
    }
  });
  vector.swap(force_);
  if (freedom_.size() > 0) vector.array() *= freedom_.array();
}

}  // namespace sartor
