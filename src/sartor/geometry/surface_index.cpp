#include "sartor/geometry/surface_index.hpp"

#if SARTOR_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "sartor/core/error.hpp"
#include "sartor/geometry/triangle.hpp"

namespace sartor {
namespace {

// Trees are built on one thread, which makes them, and so the choice between equal hits, the same in every run.
RTCDevice device() {
  static const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> shared(rtcNewDevice("threads=1"), rtcReleaseDevice);
  return shared.get();
}

struct Search {
  const Surface& surface;
  const SurfaceIndex::Filter& accept;
  Vec3 point;
  SurfacePoint best;
};

bool visit(RTCPointQueryFunctionArguments* arguments) {
  auto& [surface, accept, point, best] = *static_cast<Search*>(arguments->userPtr);
  const int triangle = static_cast<int>(arguments->primID);
  if (accept && !accept(triangle)) return false;
  const Triangle& t = surface.triangles[triangle];
  const auto found =
      nearest_on_triangle(point, surface.positions[t[0]], surface.positions[t[1]], surface.positions[t[2]]);
  const float away = std::sqrt(found.distance_squared);
  if (!(away < arguments->query->radius)) return false;
  best = {triangle, found.barycentric, interpolate(surface.positions, t, found.barycentric), away};
  arguments->query->radius = away;
  return true;
}

template <class Element>
void upload(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<Element>& elements) {
  void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Element), elements.size());
  if (buffer != nullptr) std::ranges::copy(elements, static_cast<Element*>(buffer));
}

}  // namespace

struct SurfaceIndex::Tree {
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene{rtcNewScene(device()), rtcReleaseScene};
};

SurfaceIndex::SurfaceIndex(Surface surface) : surface_(std::move(surface)), tree_(std::make_shared<Tree>()) {
  RTCScene scene = tree_->scene.get();
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  if (!surface_.triangles.empty()) {
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    upload(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, surface_.positions);
    upload(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, surface_.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene);
  if (const RTCError code = rtcGetDeviceError(device()); code != RTC_ERROR_NONE) {
    throw Error("cannot index {} triangles (Embree error {})", surface_.triangles.size(), static_cast<int>(code));
  }
}

SurfacePoint SurfaceIndex::nearest(Vec3 point, float reach, const Filter& accept) const {
  Search search{surface_, accept, point, {}};
  RTCPointQuery query{point.x, point.y, point.z, 0, reach};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  rtcPointQuery(tree_->scene.get(), &query, &context, visit, &search);
  return search.best;
}

SurfacePoint SurfaceIndex::cast(Vec3 origin, Vec3 direction, float reach) const {
  RTCRayHit query{};
  query.ray = {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, reach, ~0U, 0, 0};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if SARTOR_EMBREE_VERSION >= 4
  rtcIntersect1(tree_->scene.get(), &query);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(tree_->scene.get(), &context, &query);
#endif
  const RTCHit& hit = query.hit;
  if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
  const float along = query.ray.tfar;
  return {static_cast<int>(hit.primID), {1 - hit.u - hit.v, hit.u, hit.v}, origin + direction * along, along};
}

}  // namespace sartor
