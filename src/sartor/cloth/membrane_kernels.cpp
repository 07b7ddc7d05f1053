#include "sartor/cloth/membrane.hpp"
#include "sartor/core/kernel.hpp"

namespace sartor {
namespace {

// The curve at a strain of zero or more, carried on straight from where its slope reaches `steepest`.
template <class Lane>
SARTOR_INLINE Lane tension(TensileCurve curve, Lane strain, Lane steepest) {
  const Lane rise = clamp(steepest - curve.slope, Lane(0), strain * curve.stiffening);
  return strain * (rise + min(steepest, Lane(curve.slope))) - rise * rise * (0.5F / (curve.stiffening + 1e-6F));
}

// The slope that this strain may reach before k is next set.
template <class Lane>
SARTOR_INLINE Lane coming_slope(TensileCurve curve, Lane strain) {
  return (max(strain, Lane(0)) * 1.3F + 0.001F) * curve.stiffening + curve.slope;
}

}  // namespace

template <class Lane>
SARTOR_INLINE void StretchKernel::run(int first) const {
  const Vector4<Lane> a = gather<Lane>(probes, corners[0] + first), b = gather<Lane>(probes, corners[1] + first),
                      c = gather<Lane>(probes, corners[2] + first), grain = load<Lane>(grains + first);
  const Vector3<Lane> e1 = b.xyz() - a.xyz(), e2 = c.xyz() - a.xyz();
  Vector3<Lane> warp = e1 * grain.x + e2 * grain.y, weft = e1 * grain.z + e2 * grain.w;
  const Lane warp_length = length(warp) + 1e-6F, weft_length = length(weft) + 1e-6F;
  const Lane reciprocal = 1.0F / (warp_length * weft_length);
  warp *= reciprocal * weft_length;
  weft *= reciprocal * warp_length;

  const Lane steepest = min(min(a.w, b.w), min(c.w, Lane(fabric.steepest)));
  const auto pull = [&](TensileCurve curve, Lane strain) {
    return tension(curve, max(strain, Lane(0)), steepest) + min(strain, Lane(0)) * fabric.compression;
  };
  const Lane warp_strain = warp_length - 1.0F, weft_strain = weft_length - 1.0F, cosine = dot(warp, weft);
  // Shear moves both yarns, and so is twice as stiff as its slope.
  const Lane shear_size = tension(fabric.shear, abs(cosine), steepest * 0.5F);
  const Lane shear = select(cosine < Lane(0), -shear_size, shear_size);
  const Lane area = -0.5F / abs(grain.x * grain.w - grain.y * grain.z);
  const Vector3<Lane> on_warp = (warp * (pull(fabric.warp, warp_strain) - shear * cosine) + weft * shear) * area;
  const Vector3<Lane> on_weft = (weft * (pull(fabric.weft, weft_strain) - shear * cosine) + warp * shear) * area;

  const Lane need = min(max(max(coming_slope(fabric.warp, warp_strain), coming_slope(fabric.weft, weft_strain)),
                            coming_slope(fabric.shear, abs(cosine)) * 2.0F),
                        Lane(fabric.steepest));
  const Vector3<Lane> on_b = on_warp * grain.x + on_weft * grain.z, on_c = on_warp * grain.y + on_weft * grain.w;
  put(forces + first, extend(-(on_b + on_c), need));
  put(forces + apart + first, extend(on_b, need));
  put(forces + 2 * apart + first, extend(on_c, need));
}
SARTOR_KERNEL(StretchKernel);

template <class Lane>
SARTOR_INLINE void TackKernel::run(int first) const {
  const Vector4<Lane> vertex = gather<Lane>(probes, corners[0] + first), place = load<Lane>(places + first);
  const Vector4<Lane> a = gather<Lane>(probes, corners[1] + first), b = gather<Lane>(probes, corners[2] + first),
                      c = gather<Lane>(probes, corners[3] + first);
  const Vector3<Lane> e1 = b.xyz() - a.xyz(), e2 = c.xyz() - a.xyz();
  const Vector3<Lane> face = cross(e1, e2), normal = normalize(face);
  const Vector3<Lane> offset = a.xyz() - vertex.xyz() + e1 * place.y + e2 * place.z + normal * place.w;

  // The tack stands on the triangle like a post, and so a sideways pull also tips it.
  const Lane lever = place.w / (length(face) + 1e-12F);
  const Vector3<Lane> tip_b = cross(e2, normal) * lever, tip_c = cross(normal, e1) * lever;
  const std::array tips{-(tip_b + tip_c), tip_b, tip_c};
  const Lane give = 1.0F + length_squared(tips[0]) + length_squared(tip_b) + length_squared(tip_c);
  const Vector3<Lane> force = offset * (min(min(vertex.w, a.w), min(b.w, c.w)) * tack_share / give);
  put(forces + first, extend(force));
  for (int k = 0; k < 3; ++k)
    put(forces + (k + 1) * apart + first, extend(normal * dot(force, tips[k]) - force * place.xyz()[k]));
}
SARTOR_KERNEL(TackKernel);

}  // namespace sartor
