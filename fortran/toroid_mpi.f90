! toroid inside a running MPI program. Link libtoroid_mpi in place of libtoroid.
!
! Every call with a communicator is collective, and gives every rank the same status and plan.
! Communicators and types are the integers of the module mpi; with mpi_f08, pass comm%MPI_VAL.
module toroid_mpi
  use mpi
  use toroid_c
  use toroid_calls
  use toroid_fields
  use toroid_grids
  use toroid_inputs
  use toroid_plans
  implicit none
  private
  public :: toroid_mpi_partition, toroid_mpi_rebalance, toroid_mpi_probe, toroid_mpi_dims_create
  public :: toroid_mpi_reorder, toroid_mpi_cart_create, toroid_mpi_summa_create
  public :: toroid_mpi_exchange, toroid_mpi_exchange_create, toroid_mpi_move

  ! A handle, as a plan is.
  type toroid_mpi_exchange
    type(c_ptr), private :: handle = c_null_ptr
    integer, allocatable, private :: extents(:) ! of the arrays that it is for
  contains
    procedure :: start => start_exchange, wait => wait_for_exchange, free => free_exchange
  end type

  type, bind(c) :: c_array
    integer(c_int64_t) :: start(grid_axes) = 0, size(grid_axes) = 0, per_cell = 1, layers = 1
    integer(c_int32_t) :: column_major = 0
  end type

  interface
    integer(c_int32_t) function c_exchange_create(comm, plan, array, element, options, exchange, &
      error) bind(c, name='toroid_mpi_exchange_create_f')
      import :: c_array, c_char, c_int, c_int32_t, c_ptr
      integer(c_int), value :: comm, element
      type(c_ptr), value :: plan, options
      type(c_array) :: array
      type(c_ptr) :: exchange
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_exchange_start(exchange, values, error) &
      bind(c, name='toroid_mpi_exchange_start')
      import :: c_char, c_int32_t, c_ptr
      type(c_ptr), value :: exchange, values
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_exchange_wait(exchange, error) &
      bind(c, name='toroid_mpi_exchange_wait')
      import :: c_char, c_int32_t, c_ptr
      type(c_ptr), value :: exchange
      character(kind=c_char) :: error(*)
    end function

    subroutine c_exchange_free(exchange) bind(c, name='toroid_mpi_exchange_free')
      import :: c_ptr
      type(c_ptr), value :: exchange
    end subroutine

    integer(c_int32_t) function c_move(comm, earlier, earlier_array, earlier_values, plan, array, &
      values, element, error) bind(c, name='toroid_mpi_move_f')
      import :: c_array, c_char, c_int, c_int32_t, c_ptr
      integer(c_int), value :: comm, element
      type(c_ptr), value :: earlier, earlier_values, plan, values
      type(c_array) :: earlier_array, array
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_mpi_partition(comm, axes, sides, piece, start, parts, options, &
      plan, error) bind(c, name='toroid_mpi_partition_f')
      import :: c_char, c_int, c_int32_t, c_int64_t, c_ptr
      integer(c_int), value :: comm
      integer(c_int32_t), value :: axes
      integer(c_int64_t) :: sides(*)
      integer(c_int64_t), optional :: start(*)
      integer(c_int64_t), value :: parts
      type(c_ptr), value :: piece, options
      type(c_ptr) :: plan
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_mpi_rebalance(comm, piece, start, earlier, options, plan, error) &
      bind(c, name='toroid_mpi_rebalance_f')
      import :: c_char, c_int, c_int32_t, c_int64_t, c_ptr
      integer(c_int), value :: comm
      integer(c_int64_t), optional :: start(*)
      type(c_ptr), value :: piece, earlier, options
      type(c_ptr) :: plan
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_mpi_probe(comm, path, options, machine, error) &
      bind(c, name='toroid_mpi_probe_f')
      import :: c_char, c_int, c_int32_t, c_ptr
      integer(c_int), value :: comm
      character(kind=c_char), optional :: path(*)
      type(c_ptr), value :: options
      type(c_ptr) :: machine
      character(kind=c_char) :: error(*)
    end function

    real(c_double) function c_machine_cost(machine, from, to) bind(c, name='toroid_machine_cost')
      import :: c_double, c_int64_t, c_ptr
      type(c_ptr), value :: machine
      integer(c_int64_t), value :: from, to
    end function

    integer(c_int64_t) function c_processors(machine) bind(c, name='toroid_machine_processors')
      import :: c_int64_t, c_ptr
      type(c_ptr), value :: machine
    end function

    integer(c_int32_t) function c_dims_create(ranks, axes, sides, periods, dims, error) &
      bind(c, name='toroid_mpi_dims_create')
      import :: c_char, c_int, c_int32_t, c_int64_t
      integer(c_int), value :: ranks, axes
      integer(c_int64_t), optional :: sides(*)
      integer(c_int), optional :: periods(*)
      integer(c_int) :: dims(*)
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_reorder(comm, machine, pattern, options, placed, plan, error) &
      bind(c, name='toroid_mpi_reorder_f')
      import :: c_char, c_int, c_int32_t, c_ptr
      integer(c_int), value :: comm
      type(c_ptr), value :: machine, pattern, options
      integer(c_int) :: placed
      type(c_ptr) :: plan
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_cart_create(comm, axes, dims, periods, sides, machine, options, &
      cart, plan, error) bind(c, name='toroid_mpi_cart_create_f')
      import :: c_char, c_int, c_int32_t, c_int64_t, c_ptr
      integer(c_int), value :: comm, axes
      integer(c_int) :: dims(*), periods(*), cart
      integer(c_int64_t), optional :: sides(*)
      type(c_ptr), value :: machine, options
      type(c_ptr) :: plan
      character(kind=c_char) :: error(*)
    end function

    integer(c_int32_t) function c_summa_create(comm, rows, columns, machine, options, cart, map, &
      plan, error) bind(c, name='toroid_mpi_summa_create_f')
      import :: c_char, c_int, c_int32_t, c_ptr
      integer(c_int), value :: comm, rows, columns
      type(c_ptr), value :: machine, options
      integer(c_int) :: cart
      integer(c_int), optional :: map(*)
      type(c_ptr) :: plan
      character(kind=c_char) :: error(*)
    end function
  end interface

contains

  ! The rank in `comm`, or -1 where the library will refuse the call by itself.
  integer function rank_in(comm)
    integer, intent(in) :: comm
    logical :: started, ended
    integer :: code
    rank_in = -1
    call MPI_Initialized(started, code)
    call MPI_Finalized(ended, code)
    if (ended .or. .not. started .or. comm == MPI_COMM_NULL) return
    call MPI_Comm_rank(comm, rank_in, code)
  end function

  ! Gives all ranks the first one's failure, so that none is left waiting in the library.
  subroutine agree(state, comm)
    type(call_state), intent(inout) :: state
    integer, intent(in) :: comm
    integer :: mine(1), first(1), words(0:message_size), rank, code, at
    rank = rank_in(comm)
    if (rank < 0) return
    mine = merge(huge(0), rank, state%status == toroid_ok)
    call MPI_Allreduce(mine, first, 1, MPI_INTEGER, MPI_MIN, comm, code)
    if (first(1) == huge(0)) return
    words(0) = state%status
    words(1:) = [(ichar(state%message(at:at)), at=1, message_size)]
    call MPI_Bcast(words, size(words), MPI_INTEGER, first(1), comm, code)
    state%status = words(0)
    state%message = transfer(char(words(1:)), state%message)
  end subroutine

  ! `start` stays unallocated on a rank without a piece, and so reaches C as NULL.
  subroutine open_piece(state, reversed, piece, first, start)
    type(call_state), intent(inout) :: state
    logical, intent(in) :: reversed
    type(toroid_grid), intent(in), optional, target :: piece
    integer, intent(in), optional :: first(:)
    integer(c_int64_t), allocatable, intent(out) :: start(:)
    if (present(piece) .neqv. present(first)) call refuse(state, '`piece` and `first` go together')
    if (state%status /= toroid_ok .or. .not. present(piece)) return
    if (size(first) /= axes_of(piece)) call refuse(state, '`first` needs an entry for each axis')
    if (any(first < 1)) call refuse(state, '`first` counts from 1')
    call open_grid(state, piece, reversed)
    start = merge(first(size(first):1:-1), first, reversed) - 1
  end subroutine

  ! Partitions a grid with these `sides`, of which this rank holds the `piece` that begins at the
  ! indices `first`, or nothing. By default there is a part for each rank.
  subroutine toroid_mpi_partition(comm, sides, piece, first, plan, parts, options, error)
    integer, intent(in) :: comm, sides(:)
    type(toroid_grid), intent(in), optional, target :: piece
    integer, intent(in), optional :: first(:), parts
    type(toroid_plan), intent(out) :: plan
    type(toroid_options), intent(in), optional :: options
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    integer(c_int64_t), allocatable :: start(:)
    integer(c_int64_t) :: count
    count = 0
    if (present(parts)) count = parts
    call begin(state, options)
    plan%reversed = state%reversed
    call open_piece(state, plan%reversed, piece, first, start)
    call agree(state, comm)
    if (state%status == toroid_ok) then
      state%status = c_mpi_partition(comm, size(sides, kind=c_int32_t), &
        int(merge(sides(size(sides):1:-1), sides, plan%reversed), c_int64_t), &
        state%grid, start, count, state%options, plan%handle, state%message)
    end if
    call finish(state, error)
  end subroutine

  ! The same for new weights, moving little from an earlier plan, which `plan` must not be.
  subroutine toroid_mpi_rebalance(comm, piece, first, earlier, plan, options, error)
    integer, intent(in) :: comm
    type(toroid_grid), intent(in), optional, target :: piece
    integer, intent(in), optional :: first(:)
    type(toroid_plan), intent(in) :: earlier
    type(toroid_plan), intent(out) :: plan
    type(toroid_options), intent(in), optional :: options
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    integer(c_int64_t), allocatable :: start(:)
    call begin(state, options)
    call follow_axes(state, earlier, options, plan)
    call open_piece(state, plan%reversed, piece, first, start)
    call agree(state, comm)
    if (state%status == toroid_ok) then
      state%status = c_mpi_rebalance(comm, state%grid, start, earlier%handle, state%options, &
        plan%handle, state%message)
    end if
    call finish(state, error)
  end subroutine

  ! An array's first axes are the plan's, and any others are not cut.
  subroutine describe(state, plan, extents, first, array)
    type(call_state), intent(inout) :: state
    type(toroid_plan), intent(in) :: plan
    integer, intent(in) :: extents(:), first(:)
    type(c_array), intent(out) :: array
    integer, allocatable :: sides(:)
    integer :: axes
    call read_integers(state, plan%handle, 'problem.sides', sides)
    axes = min(size(sides), grid_axes)
    if (min(size(extents), size(first)) < axes) then
      call refuse(state, 'an array and its lower bounds need each of '//numeral(axes)//' axes')
    end if
    if (state%status /= toroid_ok .or. any(extents == 0)) return
    array%start(:axes) = merge(first(axes:1:-1), first(:axes), plan%reversed) - 1
    array%size(:axes) = merge(extents(axes:1:-1), extents(:axes), plan%reversed)
    array%layers = product(int(extents(axes + 1:), c_int64_t))
    array%column_major = merge(0, 1, plan%reversed)
  end subroutine

  ! A section with gaps is refused, since a copy of it would not outlive the call.
  subroutine find_address(state, values, address)
    type(call_state), intent(inout) :: state
    type(*), asynchronous, target :: values(..)
    type(c_ptr), intent(out) :: address
    address = c_null_ptr
    if (any(shape(values) == 0)) return
    if (.not. is_contiguous(values)) call refuse(state, 'the array must be contiguous')
    if (state%status == toroid_ok) address = c_loc(values)
  end subroutine

  ! Prepares the halo exchange for arrays like `values`, whose lower bounds in the grid are `first`.
  ! `element` is their MPI type. A rank beyond the parts gives an empty array.
  subroutine toroid_mpi_exchange_create(comm, plan, values, first, element, exchange, options, &
    error)
    integer, intent(in) :: comm, first(:), element
    type(toroid_plan), intent(in) :: plan
    type(*), intent(in) :: values(..)
    type(toroid_mpi_exchange), intent(out) :: exchange
    type(toroid_options), intent(in), optional :: options
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    type(c_array) :: array
    exchange%extents = shape(values)
    call begin(state, options)
    call keep_axes(state, plan, options)
    call describe(state, plan, exchange%extents, first, array)
    call agree(state, comm)
    if (state%status == toroid_ok) then
      state%status = c_exchange_create(comm, plan%handle, array, element, state%options, &
        exchange%handle, state%message)
    end if
    call finish(state, error)
  end subroutine

  subroutine start_exchange(exchange, values, error)
    class(toroid_mpi_exchange), intent(in) :: exchange
    type(*), intent(inout), asynchronous, target :: values(..)
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    type(c_ptr) :: address
    logical :: fits
    call begin(state)
    fits = c_associated(exchange%handle)
    if (fits) fits = rank(values) == size(exchange%extents)
    if (fits) fits = all(shape(values) == exchange%extents)
    if (.not. fits) call refuse(state, 'the exchange was not created for an array of this shape')
    call find_address(state, values, address)
    if (state%status == toroid_ok) then
      state%status = c_exchange_start(exchange%handle, address, state%message)
    end if
    call finish(state, error)
  end subroutine

  subroutine wait_for_exchange(exchange, error)
    class(toroid_mpi_exchange), intent(in) :: exchange
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    call begin(state)
    state%status = c_exchange_wait(exchange%handle, state%message)
    call finish(state, error)
  end subroutine

  subroutine free_exchange(exchange)
    class(toroid_mpi_exchange), intent(inout) :: exchange
    call c_exchange_free(exchange%handle)
    exchange%handle = c_null_ptr
  end subroutine

  ! Copies the cells from the boxes of an earlier plan to those of `plan`, in another array.
  subroutine toroid_mpi_move(comm, earlier, earlier_values, earlier_first, plan, values, first, &
    element, error)
    integer, intent(in) :: comm, earlier_first(:), first(:), element
    type(toroid_plan), intent(in) :: earlier, plan
    type(*), intent(in), target :: earlier_values(..)
    type(*), intent(inout), target :: values(..)
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    type(c_array) :: earlier_array, array
    type(c_ptr) :: sent, received
    call begin(state)
    if (earlier%reversed .neqv. plan%reversed) call refuse(state, 'only one plan is reversed')
    call describe(state, earlier, shape(earlier_values), earlier_first, earlier_array)
    call describe(state, plan, shape(values), first, array)
    call find_address(state, earlier_values, sent)
    call find_address(state, values, received)
    call agree(state, comm)
    if (state%status == toroid_ok) then
      state%status = c_move(comm, earlier%handle, earlier_array, sent, plan%handle, array, &
        received, element, state%message)
    end if
    call finish(state, error)
  end subroutine

  ! Measures the links between all ranks. Rank 0 writes them to `path`, and receives the `machine`.
  subroutine toroid_mpi_probe(comm, machine, path, options, error)
    integer, intent(in) :: comm
    type(toroid_machine), intent(out), optional :: machine
    character(*), intent(in), optional :: path
    type(toroid_options), intent(in), optional :: options
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    integer(c_int64_t) :: count, from, to
    call begin(state, options)
    call agree(state, comm)
    if (state%status == toroid_ok .and. present(path)) then
      state%status = c_mpi_probe(comm, c_text(path), state%options, state%machine, state%message)
    else if (state%status == toroid_ok) then
      state%status = c_mpi_probe(comm, options=state%options, machine=state%machine, &
        error=state%message)
    end if
    if (present(machine) .and. c_associated(state%machine)) then
      count = c_processors(state%machine)
      machine = toroid_machine(reshape( &
        [((c_machine_cost(state%machine, from, to), from=0, count - 1), to=0, count - 1)], &
        [count, count]))
    end if
    call finish(state, error)
  end subroutine

  subroutine widen(state, dims, sides, wide)
    type(call_state), intent(inout) :: state
    integer, intent(in) :: dims(:)
    integer, intent(in), optional :: sides(:)
    integer(c_int64_t), allocatable, intent(out) :: wide(:)
    if (.not. present(sides)) return
    if (size(sides) /= size(dims)) call refuse(state, '`sides` and `dims` differ in length')
    wide = sides
  end subroutine

  ! As MPI_Dims_create, and not collective, for the smallest halo on a domain with these `sides`.
  subroutine toroid_mpi_dims_create(ranks, dims, sides, periods, error)
    integer, intent(in) :: ranks
    integer, intent(inout) :: dims(:)
    integer, intent(in), optional :: sides(:)
    logical, intent(in), optional :: periods(:)
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    integer(c_int64_t), allocatable :: wide(:)
    integer(c_int), allocatable :: wraps(:)
    call begin(state)
    call widen(state, dims, sides, wide)
    if (present(periods)) then
      if (size(periods) /= size(dims)) call refuse(state, '`periods` and `dims` differ in length')
      wraps = merge(1, 0, periods)
    end if
    if (state%status == toroid_ok) then
      state%status = c_dims_create(ranks, size(dims), wide, wraps, dims, state%message)
    end if
    call finish(state, error)
  end subroutine

  ! Only rank 0 opens the machine and the pattern, so their files need lie nowhere else.
  subroutine open_at_root(state, comm, machine, pattern)
    type(call_state), intent(inout) :: state
    integer, intent(in) :: comm
    type(toroid_machine), intent(in), optional :: machine
    type(toroid_pattern), intent(in), optional :: pattern
    if (rank_in(comm) == 0) then
      call open_machine(state, machine)
      call open_pattern(state, pattern)
    end if
    call agree(state, comm)
  end subroutine

  subroutine hand_over(made, plan)
    type(toroid_plan), intent(inout) :: made
    type(toroid_plan), intent(out), optional :: plan
    if (present(plan)) then
      plan = made
    else
      call made%free()
    end if
  end subroutine

  ! Rank r of `placed` runs where rank r of `pattern` is placed; one to spare gets MPI_COMM_NULL.
  ! Without a `machine`, the ranks' nodes lie on one switch.
  subroutine toroid_mpi_reorder(comm, pattern, placed, machine, plan, options, error)
    integer, intent(in) :: comm
    type(toroid_pattern), intent(in) :: pattern
    integer, intent(out) :: placed
    type(toroid_machine), intent(in), optional :: machine
    type(toroid_plan), intent(out), optional :: plan
    type(toroid_options), intent(in), optional :: options
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    type(toroid_plan) :: made
    placed = MPI_COMM_NULL
    call begin(state, options)
    call open_at_root(state, comm, machine, pattern)
    if (state%status == toroid_ok) then
      state%status = c_reorder(comm, state%machine, state%pattern, state%options, placed, &
        made%handle, state%message)
    end if
    call hand_over(made, plan)
    call finish(state, error)
  end subroutine

  ! As MPI_Cart_create, with the ranks reordered for a halo exchange on a domain with these `sides`.
  subroutine toroid_mpi_cart_create(comm, dims, periods, cart, sides, machine, plan, options, error)
    integer, intent(in) :: comm, dims(:)
    logical, intent(in) :: periods(:)
    integer, intent(out) :: cart
    integer, intent(in), optional :: sides(:)
    type(toroid_machine), intent(in), optional :: machine
    type(toroid_plan), intent(out), optional :: plan
    type(toroid_options), intent(in), optional :: options
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    type(toroid_plan) :: made
    integer(c_int64_t), allocatable :: wide(:)
    cart = MPI_COMM_NULL
    call begin(state, options)
    if (size(periods) /= size(dims)) call refuse(state, '`periods` and `dims` differ in length')
    call widen(state, dims, sides, wide)
    call open_at_root(state, comm, machine)
    if (state%status == toroid_ok) then
      state%status = c_cart_create(comm, size(dims), dims, merge(1, 0, periods), wide, &
        state%machine, state%options, cart, made%handle, state%message)
    end if
    call hand_over(made, plan)
    call finish(state, error)
  end subroutine

  ! A Cartesian grid for SUMMA. map(i, j) is the rank in `comm` of row i and column j, as
  ! BLACS_GRIDMAP takes it.
  subroutine toroid_mpi_summa_create(comm, rows, columns, cart, map, machine, plan, options, error)
    integer, intent(in) :: comm, rows, columns
    integer, intent(out) :: cart
    integer, intent(out), optional :: map(:, :)
    type(toroid_machine), intent(in), optional :: machine
    type(toroid_plan), intent(out), optional :: plan
    type(toroid_options), intent(in), optional :: options
    type(toroid_error), intent(out), optional :: error
    type(call_state) :: state
    type(toroid_plan) :: made
    cart = MPI_COMM_NULL
    call begin(state, options)
    if (present(map)) then
      if (any(shape(map) /= [rows, columns])) call refuse(state, '`map` must be rows by columns')
    end if
    call open_at_root(state, comm, machine)
    if (state%status == toroid_ok .and. present(map)) then
      state%status = c_summa_create(comm, rows, columns, state%machine, state%options, cart, map, &
        made%handle, state%message)
    else if (state%status == toroid_ok) then
      ! Passed on while absent, `map` would be read by gfortran 12.
      state%status = c_summa_create(comm, rows, columns, state%machine, state%options, cart, &
        plan=made%handle, error=state%message)
    end if
    call hand_over(made, plan)
    call finish(state, error)
  end subroutine

end module toroid_mpi
