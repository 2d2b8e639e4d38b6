#pragma once

#include "runner/protocol.hpp"

namespace clobber::worker {

/// Confines this process, and all that it starts, for good: writes only below the working folder and to
/// accelerators' devices, no network, no signals to outsiders, no leaving the process group, no core dumps
/// and no huge files. It guards against accidents, not attacks. Call it before there is a second thread.
protocol::Confinement confine();

}  // namespace clobber::worker
