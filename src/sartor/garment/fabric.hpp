// What cloth is made of, in real units. The defaults are a mid-weight woven cotton.
#pragma once

namespace sartor {

// Tension against strain: slack at first, while the yarns straighten, then stiff. Its slope is
// min(slope + stiffening × strain, Fabric::steepest).
struct TensileCurve {
  float slope;       // N/m.
  float stiffening;  // N/m for each unit of strain.
};

struct Fabric {
  float density = 0.15F;  // kg/m².
  TensileCurve warp{150, 30'000};
  TensileCurve weft{150, 30'000};
  TensileCurve shear{40, 600};      // Against the cosine between warp and weft.
  float steepest = 700;             // N/m. Higher stretches less under a hard pull, but slows small folds there.
  float compression = 5;            // N/m. Soft, standing in for buckling too fine for the mesh.
  float bending = 3e-5F;            // N·m.
  float bending_viscosity = 0.04F;  // s. Higher calms flutter.
  float friction = 0.4F;            // Against skin.
  float drag = 0.3F;                // Coefficient for air that meets the cloth face on.
};

}  // namespace sartor
