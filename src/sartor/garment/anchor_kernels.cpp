#include "sartor/core/kernel.hpp"
#include "sartor/garment/anchor.hpp"

namespace sartor {

SARTOR_KERNEL(FollowKernel);

}  // namespace sartor
