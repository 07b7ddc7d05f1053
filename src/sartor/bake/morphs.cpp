#include "sartor/bake/morphs.hpp"

#include <cassert>
#include <numeric>

#include "sartor/bake/low_rank.hpp"
#include "sartor/body/normal_follower.hpp"
#include "sartor/core/error.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

constexpr float worst_frame_allowance = 1.5F;

struct Simulation {
  const Part& garment;
  std::span<const std::vector<Vec3>> frames;
  std::span<const std::vector<Affine>> matrices;
  Welded welded;

  int frame_count() const { return static_cast<int>(frames.size()); }
  int vertex_count() const { return static_cast<int>(garment.mesh.positions.size()); }
  Affine world_from_bind(int frame, int vertex) const {
    return garment.influences.empty() ? Affine{} : blend(matrices[frame].data(), garment.influences[vertex]);
  }
};

Vec3 get(std::span<const float> row, int vertex) { return {row[3 * vertex], row[3 * vertex + 1], row[3 * vertex + 2]}; }

void set(std::span<float> row, int vertex, Vec3 value) {
  for (int axis = 0; axis < 3; ++axis) row[3 * vertex + axis] = value[axis];
}

// The x for which m·x = v. Joints that turn far apart blend to a matrix that flattens space, where an exact answer
// would be huge and spoil every key; there it is the damped least-squares one.
Vec3 pull_back(const Mat3& m, Vec3 v) {
  const float size = (length_squared(m.x) + length_squared(m.y) + length_squared(m.z)) / 3;
  if (std::abs(determinant(m)) > 0.02F * size * std::sqrt(size)) return inverse(m) * v;
  return inverse(transpose(m) * m + Mat3{} * (0.002F * size + 1e-10F)) * (transpose(m) * v);
}

// What must be added to each welded vertex before skinning, in each frame.
Table position_offsets(const Simulation& simulation) {
  const std::vector<int>& vertices = simulation.welded.original;
  Table offsets(simulation.frame_count(), 3 * static_cast<int>(vertices.size()));
  parallel_for(offsets.rows, 1, [&](int frame) {
    const std::span<float> row = offsets.row(frame);
    for (int k = 0; k < vertices.size(); ++k) {
      const int vertex = vertices[k];
      const Affine skinning = simulation.world_from_bind(frame, vertex);
      set(row, k,
          pull_back(skinning.linear,
                    simulation.frames[frame][vertex] - skinning * simulation.garment.mesh.positions[vertex]));
    }
  });
  return offsets;
}

// The same for each vertex's normal, which engines skin with the same matrix.
Table normal_offsets(const Simulation& simulation) {
  const Mesh& mesh = simulation.garment.mesh;
  const NormalFollower follower(mesh);
  Table offsets(simulation.frame_count(), 3 * simulation.vertex_count());
  parallel_for(offsets.rows, 1, [&](int frame) {
    const std::vector<Vec3> world = follower.surface_normals(simulation.frames[frame]);
    const std::span<float> row = offsets.row(frame);
    for (int vertex = 0; vertex < world.size(); ++vertex) {
      const Vec3 bind = pull_back(simulation.world_from_bind(frame, vertex).linear, world[vertex]);
      set(row, vertex, follower.normal(vertex, bind) - mesh.normals[vertex]);
    }
  });
  return offsets;
}

// Fills in the errors of playing these offsets.
void measure(const Simulation& simulation, const Table& offsets, BakedMorphs& baked) {
  std::vector<double> means(offsets.rows);
  std::vector<float> worst(offsets.rows);
  parallel_for(offsets.rows, 1, [&](int frame) {
    const std::span<const float> row = offsets.row(frame);
    double sum = 0;
    float most = 0;
    for (int vertex = 0; vertex < simulation.vertex_count(); ++vertex) {
      const Vec3 morphed = simulation.garment.mesh.positions[vertex] + get(row, simulation.welded.merged[vertex]);
      const float squared =
          length_squared(simulation.world_from_bind(frame, vertex) * morphed - simulation.frames[frame][vertex]);
      sum += squared;
      most = std::max(most, squared);
    }
    means[frame] = sum / simulation.vertex_count();
    worst[frame] = most;
  });
  baked.rms_error = static_cast<float>(std::sqrt(std::accumulate(means.begin(), means.end(), 0.0) / offsets.rows));
  baked.worst_frame_error = static_cast<float>(std::sqrt(std::ranges::max(means)));
  baked.worst_error = std::sqrt(std::ranges::max(worst));
}

bool is_within(const BakedMorphs& baked, float tolerance) {
  return baked.rms_error <= tolerance && baked.worst_frame_error <= worst_frame_allowance * tolerance;
}

// Bisects for the fewest curves that meet the tolerance in the world, or takes all. Leaves their errors in `baked`.
int fewest_curves(const Simulation& simulation, const Table& curves, const Table& amounts, float tolerance,
                  BakedMorphs& baked) {
  Table offsets(curves.columns, amounts.columns);
  int mixed = 0, too_few = 0, enough = curves.rows;
  const auto try_count = [&](int count) {
    remix(offsets, curves, amounts, std::exchange(mixed, count), count);
    measure(simulation, offsets, baked);
  };
  while (enough - too_few > 1) {
    try_count((too_few + enough) / 2);
    (is_within(baked, tolerance) ? enough : too_few) = mixed;
  }
  if (mixed != enough) try_count(enough);
  return enough;
}

// Blender clamps animated weights to [0, 1]. So each curve is stretched to that range, and the first key, whose weight
// is always 1, takes on what every other would add at its lowest.
struct Range {
  float low, span;
};

std::vector<Range> curve_ranges(const Table& curves) {
  std::vector<Range> ranges{{0, curves.row(0)[0]}};
  for (int key = 1; key < curves.rows; ++key) {
    const auto [low, high] = std::ranges::minmax(curves.row(key));
    ranges.push_back({low, high - low});
  }
  return ranges;
}

std::vector<std::vector<Vec3>> key_offsets(const Table& amounts, std::span<const Range> ranges,
                                           std::span<const int> place_of_vertex) {
  std::vector<std::vector<Vec3>> keys(ranges.size(), std::vector<Vec3>(place_of_vertex.size()));
  for (int key = 0; key < keys.size(); ++key) {
    const std::span<const float> row = amounts.row(key);
    for (int vertex = 0; vertex < place_of_vertex.size(); ++vertex) {
      const Vec3 amount = get(row, place_of_vertex[vertex]);
      keys[key][vertex] = amount * ranges[key].span;
      keys[0][vertex] += amount * ranges[key].low;
    }
  }
  return keys;
}

// Gives `baked` its keys' positions and its errors, and returns the curve of each key.
Table bake_positions(const Simulation& simulation, const MorphOptions& options, BakedMorphs& baked) {
  Table offsets = position_offsets(simulation);
  Table curves = principal_curves(offsets, options.max_keys);
  const Table amounts = project(curves, std::exchange(offsets, Table(0, 0)));
  curves.rows = fewest_curves(simulation, curves, amounts, options.tolerance, baked);
  curves.values.resize(std::size_t{1} * curves.rows * curves.columns);
  for (std::vector<Vec3>& positions : key_offsets(amounts, curve_ranges(curves), simulation.welded.merged)) {
    baked.keys.push_back({fmt::format("cloth_{:03}", baked.keys.size()), std::move(positions), {}});
  }
  return curves;
}

}  // namespace

BakedMorphs bake_morphs(const Part& garment, std::span<const std::vector<Vec3>> frames,
                        std::span<const std::vector<Affine>> skinning_matrices, const MorphOptions& options) {
  assert(garment.influences.empty() || skinning_matrices.size() == frames.size());
  if (!(options.tolerance > 0)) throw Error("the tolerance must be above 0");
  BakedMorphs baked;
  baked.weights.resize(frames.size());
  if (frames.empty() || garment.mesh.positions.empty()) return baked;

  const Simulation simulation{garment, frames, skinning_matrices, weld(garment.mesh)};
  measure(simulation, Table(simulation.frame_count(), 3 * static_cast<int>(simulation.welded.original.size())), baked);
  if (!std::isfinite(baked.rms_error)) throw Error("{}: the cloth has positions that are not finite", garment.name);
  if (is_within(baked, options.tolerance) || options.max_keys < 1) return baked;

  const Table curves = bake_positions(simulation, options, baked);
  const std::vector<Range> ranges = curve_ranges(curves);
  for (int frame = 0; frame < frames.size(); ++frame) {
    for (int key = 0; key < curves.rows; ++key)
      baked.weights[frame].push_back((curves.row(key)[frame] - ranges[key].low) / ranges[key].span);
  }
  if (garment.mesh.normals.empty()) return baked;

  std::vector<int> themselves(simulation.vertex_count());
  std::iota(themselves.begin(), themselves.end(), 0);
  const Table amounts = project(curves, normal_offsets(simulation));
  std::vector<std::vector<Vec3>> normals = key_offsets(amounts, ranges, themselves);
  for (int key = 0; key < curves.rows; ++key) baked.keys[key].normals = std::move(normals[key]);
  return baked;
}

Channel weights_channel(const BakedMorphs& morphs, int part, float fps, int earlier_keys) {
  assert(!morphs.keys.empty());
  Channel channel{.property = Property::key_weights, .target = part};
  for (int frame = 0; frame < morphs.weights.size(); ++frame) {
    channel.times.push_back(frame / fps);
    channel.values.insert(channel.values.end(), earlier_keys, 0.0F);
    channel.values.insert(channel.values.end(), morphs.weights[frame].begin(), morphs.weights[frame].end());
  }
  return channel;
}

}  // namespace sartor
