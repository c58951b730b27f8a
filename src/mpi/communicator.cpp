#include <sched.h>

#include <algorithm>
#include <array>

#include <coexkit/mpi/communicator.hpp>

#include "cluster/backoff.hpp"
#include "core/refuse.hpp"

namespace coexkit::mpi {
namespace {

constexpr int kTag = 0;

// MPI counts in an int.
constexpr std::size_t kMostBytes = std::size_t{1} << 30;

void place_on_node(MPI_Comm all, Placement& placement) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, placement.rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &placement.node_rank);
  MPI_Comm_size(node, &placement.node_ranks);

  cpu_set_t own{};
  sched_getaffinity(0, sizeof(own), &own);
  std::array<int, CPU_SETSIZE> users{};
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &own) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, node);
  placement.cores = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) placement.cores += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
  MPI_Comm_free(&node);
}

// MPI's own waits spin, and would take the core of a rank that has work.
void sleep_until_done(MPI_Request& request) {
  Backoff backoff;
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) backoff.pause();
}

MPI_Comm duplicate_of(MPI_Comm communicator) {
  int threading = MPI_THREAD_SINGLE;
  MPI_Query_thread(&threading);
  if (threading < MPI_THREAD_FUNNELED)
    refuse("coexkit has threads, so MPI must be started with MPI_THREAD_FUNNELED or more");
  int has_two_groups = 0;
  MPI_Comm duplicate = MPI_COMM_NULL;
  if (MPI_Comm_test_inter(communicator, &has_two_groups) != MPI_SUCCESS || has_two_groups != 0 ||
      MPI_Comm_dup(communicator, &duplicate) != MPI_SUCCESS) {
    refuse("the MPI communicator must be an intracommunicator that can be duplicated");
  }
  return duplicate;
}

}  // namespace

// From here on no call's status needs checking: a failure of MPI itself ends the job, with MPI's message.
Communicator::Communicator(MPI_Comm communicator) : own_(duplicate_of(communicator)) {
  MPI_Comm_set_errhandler(own_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(own_, &placement_.rank);
  MPI_Comm_size(own_, &placement_.ranks);
  place_on_node(own_, placement_);
}

Communicator::~Communicator() { MPI_Comm_free(&own_); }

void Communicator::send(int rank, std::string_view bytes) {
  if (bytes.size() > kMostBytes)
    refuse("a tally of {} bytes is too large to send; lower --stop-after, or test less at once", bytes.size());
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, kTag, own_, &request);
  sleep_until_done(request);
}

std::optional<Ranks::Message> Communicator::poll() {
  int has_come = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, kTag, own_, &has_come, &status);
  if (has_come == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  Message message{status.MPI_SOURCE, std::string(size, '\0')};
  MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.sender, kTag, own_, MPI_STATUS_IGNORE);
  return message;
}

void Communicator::broadcast(int from, std::span<char> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += kMostBytes) {
    MPI_Bcast(&bytes[done], static_cast<int>(std::min(kMostBytes, bytes.size() - done)), MPI_BYTE, from, own_);
  }
}

int Communicator::least(int value) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, own_, &request);
  sleep_until_done(request);
  return value;
}

}  // namespace coexkit::mpi
