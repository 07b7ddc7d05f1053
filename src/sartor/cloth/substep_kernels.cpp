#include "sartor/cloth/multigrid_lane.hpp"
#include "sartor/cloth/substep.hpp"

namespace sartor {
namespace {

constexpr float air_density = 1.2F;  // kg/m³.
constexpr float air_damping = 0.1F;  // Pa for each m/s. Brings cloth to rest, which drag, being quadratic, never does.

// Skin pushes back with the square of the depth (Pa/m²), so that cloth which barely touches it stays light in W.
// Only part of the present depth is undone in one substep, or cloth would bounce.
constexpr float skin_stiffness = 2e9F;
constexpr float depth_recovery = 0.5F;

// Pressures on a vertex (Pa), and how fast they fall as it gives way (Pa/m).
template <class Lane>
struct Pressure {
  Vector3<Lane> force;
  Lane stiffness;
};

template <class Lane>
SARTOR_INLINE void add_contact(Pressure<Lane>& total, const ContactView& contact, Vector3<Lane> x, Vector3<Lane> d,
                               Lane stiffest, float elapsed, float friction, int first) {
  if (all(load<Lane>(contact.gaps + first) > Lane(0))) return;
  const Vector4<Lane> plane = load<Lane>(contact.planes + first), motion = load<Lane>(contact.motions + first);
  const Vector3<Lane> normal = plane.xyz(), relative = d - motion.xyz();
  const Lane depth = plane.w - dot(normal, x - motion.xyz() * Lane(elapsed));
  const Lane coming = max(min(depth, min(depth, motion.w) * depth_recovery) - dot(normal, relative), Lane(0));
  if (!any(coming > Lane(0))) return;

  // Friction is a spring as stiff as the contact, whose far end is dragged along once it pulls harder than μ ×
  // pressure.
  Vector3<Lane> slip = load<Lane>(contact.slips + first).xyz() + relative;
  slip -= normal * dot(normal, slip);
  slip *= min(coming * friction / (length(slip) + 1e-12F), Lane(1));
  const Lane stiffness = min(coming * skin_stiffness, stiffest);
  total.force += (normal * coming - slip) * stiffness;
  total.stiffness += stiffness * 2.0F;
  put(contact.slips + first, extend(select(coming > Lane(0), slip, load<Lane>(contact.slips + first).xyz())));
}

template <class Lane>
SARTOR_INLINE void add_hold(Pressure<Lane>& total, const HoldView& holds, Vector3<Lane> next, float elapsed,
                            int first) {
  const Lane stiffness = load<Lane>(holds.stiffnesses + first);
  if (!any(stiffness > Lane(0))) return;
  const Vector4<Lane> start = load<Lane>(holds.starts + first);
  const Vector3<Lane> leash = start.xyz() + load<Lane>(holds.motions + first).xyz() * Lane(elapsed + 1) - next;
  const Lane taut = max(1.0F - start.w / (length(leash) + 1e-12F), Lane(0));
  total.force += leash * (taut * stiffness);
  total.stiffness += select(taut > Lane(0), stiffness, Lane(0));
}

}  // namespace

template <class Lane>
SARTOR_INLINE void LoadKernel::run(int first) const {
  const Vector4<Lane> inner = add_up<Lane>(membrane, membrane_forces, first);
  put(needs + first, max(load<Lane>(needs + first), inner.w));
  Vector3<Lane> force = inner.xyz();
  if (moments != nullptr) force += multiply<Lane>(bending, moments, first).xyz();

  const Vector4<Lane> position = load<Lane>(positions + first);
  const Vector3<Lane> x = position.xyz(), d = load<Lane>(displacements + first).xyz();
  const Vector3<Lane> normal = load<Lane>(normals + first).xyz();
  const Lane speed = dot(normal, d) * (1 / substep);
  const Lane resistance = abs(speed) * (0.5F * air_density * fabric.drag) + air_damping;
  Pressure<Lane> outer{broadcast<Lane>(gravity * fabric.density) - normal * (speed * resistance), Lane(0)};
  // W weighs on sliding too. Were it to swamp the rest of the diagonal, a vertex would coast deaf to its neighbours.
  const Lane area = position.w, h2(substep * substep);
  const Lane stiffest = (load<Lane>(system.sums + first) + area * fabric.density) / (area * h2 + 1e-20F);
  add_contact(outer, trunk, x, d, stiffest, elapsed, fabric.friction, first);
  add_contact(outer, arms, x, d, stiffest, elapsed, fabric.friction, first);
  add_hold(outer, holds, x + d, elapsed, first);

  begin_solve(system, (force + outer.force * area) * h2, (outer.stiffness * h2 + fabric.density) * area + 1e-15F,
              first);
}
SARTOR_KERNEL(LoadKernel);

template <class Lane>
SARTOR_INLINE void MoveKernel::run(int first) const {
  const Vector3<Lane> d = load<Lane>(displacements + first).xyz() + finish_solve<Lane>(system, first);
  const Vector4<Lane> position = load<Lane>(positions + first);
  const Vector3<Lane> x = position.xyz() + d;
  const Lane stiffness = load<Lane>(stiffnesses + first);
  put(displacements + first, extend(d));
  put(positions + first, extend(x, position.w));
  put(probes + first, extend(x + d * Lane(probe_lead), stiffness));
  if (bend_probes != nullptr) put(bend_probes + first, extend(x + d * Lane(bend_lead)));
}
SARTOR_KERNEL(MoveKernel);

SARTOR_INLINE void StiffenKernel::run(int vertex) const {
  const float stiffness = max(max(needs[vertex] * triangle_shares[vertex], 0.7F * stiffnesses[vertex]), least);
  probes[vertex].w = stiffnesses[vertex] = stiffness;
  totals[vertex] = stiffness + for_bending;
  needs[vertex] = 0;
}
SARTOR_KERNEL(StiffenKernel);

}  // namespace sartor
