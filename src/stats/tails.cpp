#include "stats/tails.hpp"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>

#include "core/arithmetic.hpp"

namespace coexkit {

double chi_squared_tail(double chi2, Index df) {
  if (df == 0) return kNan;
  return boost::math::gamma_q(static_cast<double>(df) / 2, std::max(chi2, 0.0) / 2);
}

}  // namespace coexkit
