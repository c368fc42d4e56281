/* One all-to-all of 64 KiB blocks under smpirun, for flow_speed.py. The last rank to finish prints the time. */
#include <mpi.h>
#include <stdio.h>

enum { block = 65536 };

/* Without privatization all ranks see these. SMPI copies nothing between shared buffers. */
static char *sent, *received;
static int finished;

int main(int argc, char** argv) {
  int ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (!sent) {
    sent = SMPI_SHARED_MALLOC((size_t)ranks * block);
    received = SMPI_SHARED_MALLOC((size_t)ranks * block);
  }
  MPI_Alltoall(sent, block, MPI_BYTE, received, block, MPI_BYTE, MPI_COMM_WORLD);
  if (++finished == ranks) printf("time_ns %.0f\n", 1e9 * MPI_Wtime());
  MPI_Finalize();
  return 0;
}
