#include "mpi/world.hpp"

#include <coexkit/errors.hpp>
#include <coexkit/mpi/communicator.hpp>

namespace coexkit::mpi {
namespace {

struct Initialised {
  Initialised() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided >= MPI_THREAD_SERIALIZED) return;
    MPI_Finalize();
    throw Error("this MPI library does not grant MPI_THREAD_SERIALIZED; use one that was built with threads");
  }
  Initialised(const Initialised&) = delete;
  Initialised& operator=(const Initialised&) = delete;
  Initialised(Initialised&&) = delete;
  Initialised& operator=(Initialised&&) = delete;
  ~Initialised() { MPI_Finalize(); }
};

struct World final : private Initialised, public Communicator {
  World() : Communicator(MPI_COMM_WORLD) {}
};

}  // namespace
}  // namespace coexkit::mpi

coexkit::Ranks* coexkit_join_world() { return new coexkit::mpi::World; }
