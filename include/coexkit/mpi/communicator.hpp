#pragma once

#include <mpi.h>

#include <coexkit/ranks.hpp>

#pragma GCC visibility push(default)
/// The target coexkit::mpi.
namespace coexkit::mpi {

/// The ranks of an MPI communicator. It works on a duplicate, so the caller's own messages are safe.
///
/// MPI must grant MPI_THREAD_FUNNELED, for use on the thread that initialised it, or MPI_THREAD_SERIALIZED if a
/// rank drives several devices. Making one and destroying it are collective, and must come before MPI_Finalize. A
/// rank that waits sleeps.
class Communicator : public Ranks {
 public:
  /// @throws InvalidArgument for an intercommunicator, or if MPI allows no threads.
  explicit Communicator(MPI_Comm communicator);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  Communicator(Communicator&&) = delete;
  Communicator& operator=(Communicator&&) = delete;
  ~Communicator() override;

  [[nodiscard]] const Placement& placement() const override { return placement_; }
  void send(int rank, std::string_view bytes) override;
  [[nodiscard]] std::optional<Message> poll() override;
  void broadcast(int from, std::span<char> bytes) override;
  [[nodiscard]] int least(int value) override;

 private:
  MPI_Comm own_ = MPI_COMM_NULL;
  Placement placement_;
};

}  // namespace coexkit::mpi
#pragma GCC visibility pop
