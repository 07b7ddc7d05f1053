#include "sartor/builtin/panel.hpp"

#include <utility>

#include "sartor/geometry/weld.hpp"

namespace sartor::builtin {
namespace {

template <class Point>
Point middle(const std::vector<Point>& line) {
  return (line[line.size() / 2] + line[(line.size() - 1) / 2]) / 2;
}

// Fills the strip between two rows of vertices, always taking the shorter diagonal.
void zip(Surface& surface, int low, int high, int end) {
  const int last_low = high - 1, last_high = end - 1;
  const std::vector<Vec3>& p = surface.positions;
  while (low < last_low || high < last_high) {
    if (high == last_high || (low < last_low && distance(p[low + 1], p[high]) < distance(p[low], p[high + 1]))) {
      surface.triangles.push_back({low, low + 1, high});
      ++low;
    } else {
      surface.triangles.push_back({low, high + 1, high});
      ++high;
    }
  }
}

// `starts` has each row's first vertex, and then the count of them all.
std::vector<int> outline_of(const std::vector<int>& starts) {
  const int last_row = starts.size() - 2;
  std::vector<int> outline;
  for (int v = 0; v < starts[1]; ++v) outline.push_back(v);
  for (int row = 1; row < last_row; ++row) outline.push_back(starts[row + 1] - 1);
  for (int v = starts.back() - 1; v >= starts[last_row]; --v) outline.push_back(v);
  for (int row = last_row - 1; row > 0; --row) outline.push_back(starts[row]);
  return outline;
}

// A row as it would lie if the cloth round it were unrolled: it keeps its turns within the surface and loses the rest.
// Its middle is at the origin, and its ends are level.
std::vector<Vec2> unroll(const Row& row, std::span<const Vec3> normals) {
  std::vector<Vec2> flat{{}};
  float heading = 0;
  for (std::size_t k = 0; k + 1 < row.size(); ++k) {
    const Vec3 ahead = row[k + 1] - row[k], behind = k == 0 ? ahead : row[k] - row[k - 1];
    heading -= std::atan2(dot(cross(behind, ahead), normals[k]), dot(behind, ahead));
    flat.push_back(flat.back() + Vec2{std::cos(heading), std::sin(heading)} * length(ahead));
  }
  const Vec2 level = normalize(flat.back()), origin = middle(flat);
  for (Vec2& p : flat) p = {dot(level, p - origin), cross(level, p - origin)};
  return flat;
}

// A first draft of the flat panel: its rows unrolled, and stacked along a straight line through their middles.
std::vector<Vec2> draft(const std::vector<Row>& rows, std::span<const Vec3> normals) {
  std::vector<Vec2> flat;
  Vec3 last = middle(rows.front());
  float rise = 0;
  for (const Row& row : rows) {
    rise += distance(std::exchange(last, middle(row)), middle(row));
    for (const Vec2 p : unroll(row, normals.subspan(flat.size()))) flat.push_back({p.x, p.y - rise});
  }
  return flat;
}

// Lays each triangle, in its wrapped shape and face up, where it best covers its flat one, and draws that toward it.
// Seams are drawn to their own length too, so that neighbouring panels match.
void relax(Panel& panel) {
  constexpr int passes = 100;
  const std::vector<Vec3>& wrapped = panel.wrapped.positions;
  std::vector<std::array<Vec2, 3>> shapes;
  for (const Triangle& t : panel.wrapped.triangles) {
    const Vec3 along = normalize(wrapped[t[1]] - wrapped[t[0]]),
               down = cross(along, normalize(area_normal(wrapped, t)));
    for (int k = 0; Vec2& corner : shapes.emplace_back()) {
      const Vec3 offset = wrapped[t[k++]] - centroid(wrapped, t);
      corner = {dot(offset, along), dot(offset, down)};
    }
  }
  std::vector<Vec2>& flat = panel.flat;
  for (int pass = 0; pass < passes; ++pass) {
    const float share = mix(0.9F, 0.2F, float(pass) / passes);
    for (int index = 0; const Triangle& t : panel.wrapped.triangles) {
      const std::array<Vec2, 3>& shape = shapes[index++];
      const Vec2 centre = (flat[t[0]] + flat[t[1]] + flat[t[2]]) / 3;
      Vec2 turn;
      for (int k = 0; k < 3; ++k) turn = turn + Vec2{dot(shape[k], flat[t[k]]), cross(shape[k], flat[t[k]])};
      turn = normalize(turn);
      for (int k = 0; k < 3; ++k) {
        flat[t[k]] = mix(flat[t[k]], centre + turn * shape[k].x + Vec2{-turn.y, turn.x} * shape[k].y, share);
      }
    }
    for (int a = panel.outline.back(); const int b : panel.outline) {
      const Vec2 along = flat[b] - flat[a], pull = along * ((1 - distance(wrapped[a], wrapped[b]) / length(along)) / 2);
      flat[a] = flat[a] + pull;
      flat[b] = flat[b] - pull;
      a = b;
    }
  }
}

// Outlines that are sewn together run in opposite directions.
void add_seams(Pattern& pattern, int first, int second) {
  const Panel &a = pattern.panels[first], &b = pattern.panels[second];
  const auto place = [](const Panel& panel, int v) { return panel.wrapped.positions[v]; };
  for (std::size_t i = 0; i < a.outline.size(); ++i) {
    const int from = a.outline[i], to = a.outline[(i + 1) % a.outline.size()];
    for (std::size_t j = 0; j < b.outline.size(); ++j) {
      const int other_to = b.outline[j], other_from = b.outline[(j + 1) % b.outline.size()];
      if (place(a, from) != place(b, other_from) || place(a, to) != place(b, other_to)) continue;
      const Seam opened{{first, second}, {{{from}, {other_from}}}};
      if (pattern.seams.empty() || pattern.seams.back().panels != opened.panels ||
          pattern.seams.back().vertices[0].back() != from) {
        pattern.seams.push_back(opened);
      }
      pattern.seams.back().vertices[0].push_back(to);
      pattern.seams.back().vertices[1].push_back(other_to);
    }
  }
}

}  // namespace

float length_of(std::span<const Vec3> line) {
  float sum = 0;
  for (std::size_t k = 1; k < line.size(); ++k) sum += distance(line[k - 1], line[k]);
  return sum;
}

Row divide(std::span<const Vec3> line, int stitches) {
  const float step = length_of(line) / stitches;
  Row row{line.front()};
  float passed = 0;
  for (std::size_t k = 1; k < line.size(); ++k) {
    const float piece = distance(line[k - 1], line[k]);
    while (row.size() < stitches && row.size() * step < passed + piece) {
      row.push_back(mix(line[k - 1], line[k], (row.size() * step - passed) / piece));
    }
    passed += piece;
  }
  row.push_back(line.back());
  return row;
}

Row trace(const std::function<Vec3(float)>& curve) {
  constexpr int samples = 128;
  std::vector<Vec3> line;
  for (int k = 0; k <= samples; ++k) line.push_back(curve(float(k) / samples));
  return divide(line, 2 * stitches_in(length_of(line) / 2));
}

Panel cut_panel(std::string name, const std::vector<Row>& rows, const std::function<int(int row)>& material_above) {
  Panel panel{std::move(name)};
  std::vector<int> starts{0};
  for (const Row& row : rows) {
    panel.wrapped.positions.insert(panel.wrapped.positions.end(), row.begin(), row.end());
    starts.push_back(panel.wrapped.positions.size());
  }
  for (int row = 0; row + 1 < rows.size(); ++row) {
    zip(panel.wrapped, starts[row], starts[row + 1], starts[row + 2]);
    panel.materials.resize(panel.wrapped.triangles.size(), material_above(row));
  }
  panel.outline = outline_of(starts);
  panel.flat = draft(rows, vertex_normals(panel.wrapped.positions, panel.wrapped.triangles));
  relax(panel);
  return panel;
}

Pattern sew(std::vector<Panel> panels) {
  Pattern pattern{std::move(panels)};
  for (int second = 0; second < pattern.panels.size(); ++second) {
    for (int first = 0; first < second; ++first) add_seams(pattern, first, second);
  }
  return pattern;
}

Mesh make_mesh(const Pattern& pattern, float repeat) {
  Mesh mesh;
  for (const Panel& panel : pattern.panels) {
    // Each panel is cut from its own place on the bolt, so that neighbours do not repeat one another.
    const Vec2 place = Vec2{0.755F, 0.570F} * float(&panel - pattern.panels.data());
    append(mesh, panel.wrapped);
    for (const Vec2 point : panel.flat) mesh.uvs.push_back(point / repeat + place);
    mesh.materials.insert(mesh.materials.end(), panel.materials.begin(), panel.materials.end());
  }
  const Welded welded = weld(mesh);
  const std::vector<Vec3> normals = vertex_normals(welded.surface.positions, welded.surface.triangles);
  for (const int merged : welded.merged) mesh.normals.push_back(normals[merged]);
  return mesh;
}

}  // namespace sartor::builtin
