#include "sartor/body/skin.hpp"
#include "sartor/core/kernel.hpp"

namespace sartor {

SARTOR_KERNEL(SkinKernel);

}  // namespace sartor
