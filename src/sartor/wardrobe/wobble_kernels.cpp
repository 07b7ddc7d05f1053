#include "sartor/core/kernel.hpp"
#include "sartor/wardrobe/wobble.hpp"

namespace sartor {

SARTOR_KERNEL(WobbleKernel);

}  // namespace sartor
