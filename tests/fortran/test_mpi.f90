! The MPI calls, on four ranks.
program test_mpi
  use mpi_f08
  use checks
  use toroid_mpi
  implicit none
  integer :: world, me

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  world = MPI_COMM_WORLD%MPI_VAL
  call a_spread_grid_is_partitioned()
  call one_ranks_fault_reaches_all()
  call ranks_are_reordered()
  call grids_are_made()
  call MPI_Finalize()

contains

  ! Ranks 0 to 2 hold three rows of y each, and rank 3 nothing.
  subroutine a_spread_grid_is_partitioned()
    type(toroid_plan) :: plan, later
    integer, allocatable :: from(:), to(:), first(:, :), last(:, :)
    integer :: weights(nx, ny), low(2), high(2), at
    weights = hill()
    if (me < 3) then
      call toroid_mpi_partition(world, [nx, ny], toroid_grid(weights(:, 3*me + 1:3*me + 3)), &
        [1, 3*me + 1], plan)
    else
      call toroid_mpi_partition(world, [nx, ny], plan=plan)
    end if
    call check_boxes(plan, weights)
    call plan%transfers(from, to, first, last)
    call check(sum(product(last - first + 1, 1)) == nx*ny, 'every cell is transferred')
    do at = 1, size(from)
      call plan%box(to(at), low, high)
      call check(all(first(:, at) >= low .and. last(:, at) <= high), 'a transfer is in its part')
      call check(all(([first(2, at), last(2, at)] - 1)/3 == from(at)), 'and in its piece')
    end do
    weights = 30 - weights
    call plan%box(me, low, high)
    call toroid_mpi_rebalance(world, toroid_grid(weights(low(1):high(1), low(2):high(2))), low, &
      plan, later)
    call check_boxes(later, weights)
    call later%free()
    call plan%free()
  end subroutine

  subroutine one_ranks_fault_reaches_all()
    type(toroid_options) :: options
    type(toroid_plan) :: plan
    type(toroid_error) :: error
    integer :: placed
    if (me == 2) call options%set('hallo', 1)
    call toroid_mpi_partition(world, [4], toroid_grid([1]), [me + 1], plan, 2, options, error)
    call check_refusal(error, 'hallo')
    call toroid_mpi_partition(world, [4], toroid_grid([1]), [me], plan, error=error)
    call check_refusal(error, 'from 1')
    call toroid_mpi_reorder(world, toroid_pattern('absent.csv'), placed, error=error)
    call check_refusal(error, 'absent.csv')
    call check(placed == MPI_COMM_NULL%MPI_VAL, 'a failure gives no communicator')
  end subroutine

  ! Only the link from rank 3 to rank 1 is cheap.
  subroutine ranks_are_reordered()
    type(toroid_plan) :: plan
    type(MPI_Comm) :: placed
    real(dp) :: costs(0:3, 0:3)
    integer :: rank
    costs = 100
    costs(3, 1) = 1
    call toroid_mpi_reorder(world, toroid_pattern(2, [0], [1], [1.0_dp]), placed%MPI_VAL, &
      toroid_machine(costs), plan)
    call check(nint(plan%cost()) == 1, 'the cost of the placement')
    call check((placed == MPI_COMM_NULL) .eqv. (mod(me, 2) == 0), 'the ranks to spare')
    call plan%free()
    if (placed == MPI_COMM_NULL) return
    call MPI_Comm_rank(placed, rank)
    call check(rank == merge(0, 1, me == 3), 'the new ranks')
    call MPI_Comm_free(placed)
  end subroutine

  subroutine grids_are_made()
    type(toroid_options) :: options
    type(toroid_machine) :: machine
    type(MPI_Comm) :: cart
    integer :: dims(2), found(2), place(2), map(0:1, 0:1)
    logical :: periods(2)
    dims = 0
    call toroid_mpi_dims_create(4, dims, [400, 10], [.true., .false.])
    call check(all(dims == [4, 1]), 'the long axis is cut')
    call options%set('message-size', 1024)
    call toroid_mpi_probe(world, machine, 'links.csv', options)
    call toroid_mpi_cart_create(world, dims, [.true., .false.], cart%MPI_VAL, [400, 10], machine)
    call MPI_Cart_get(cart, 2, found, periods, place)
    call check(all(found == dims) .and. periods(1) .and. .not. periods(2), 'the Cartesian grid')
    call MPI_Comm_free(cart)
    call toroid_mpi_probe(world, machine, options=options)
    call toroid_mpi_summa_create(world, 2, 2, cart%MPI_VAL, map, machine)
    call MPI_Cart_get(cart, 2, found, periods, place)
    call check(map(place(1), place(2)) == me, 'the map for BLACS')
    call MPI_Comm_free(cart)
    call toroid_mpi_summa_create(world, 1, 4, cart%MPI_VAL)
    call MPI_Comm_free(cart)
  end subroutine

end program test_mpi
