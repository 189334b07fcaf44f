! Machines, patterns and graphs. Each is a plain value, which needs no freeing.
module toroid_inputs
  use toroid_c
  use toroid_calls
  implicit none
  private
  public :: toroid_machine, toroid_pattern, toroid_graph, pattern_of_handle
  public :: open_machine, open_pattern, open_graph

  ! Matrices are kept transposed, which makes them row-major.
  type toroid_machine
    private
    character(:), allocatable :: source
    real(c_double), allocatable :: costs(:, :)
  end type

  type toroid_pattern
    private
    character(:), allocatable :: source
    real(c_double), allocatable :: traffic(:, :), amount(:)
    integer(c_int64_t), allocatable :: from(:), to(:)
    integer(c_int64_t) :: ranks = 0
    type(c_ptr) :: plan = c_null_ptr
  end type

  type toroid_graph
    private
    character(:), allocatable :: source
    integer(c_int64_t), allocatable :: ends(:, :)
  end type

  interface toroid_machine
    module procedure machine_named, machine_of_costs
  end interface

  interface toroid_pattern
    module procedure pattern_named, pattern_of_matrix, pattern_of_messages
  end interface

  interface toroid_graph
    module procedure graph_named, graph_of_edges
  end interface

contains

  type(toroid_machine) function machine_named(source) result(machine)
    character(*), intent(in) :: source
    machine%source = source
  end function

  ! costs(a, b) is the cost of a sending to b.
  type(toroid_machine) function machine_of_costs(costs) result(machine)
    real(c_double), intent(in) :: costs(:, :)
    allocate (machine%costs, source=transpose(costs))
  end function

  type(toroid_pattern) function pattern_named(source) result(pattern)
    character(*), intent(in) :: source
    pattern%source = source
  end function

  ! traffic(a, b) is what a sends to b.
  type(toroid_pattern) function pattern_of_matrix(traffic) result(pattern)
    real(c_double), intent(in) :: traffic(:, :)
    allocate (pattern%traffic, source=transpose(traffic))
  end function

  ! Rank from(i) sends amount(i) to rank to(i).
  type(toroid_pattern) function pattern_of_messages(ranks, from, to, amount) result(pattern)
    integer, intent(in) :: ranks, from(:), to(:)
    real(c_double), intent(in) :: amount(:)
    pattern%ranks = ranks
    allocate (pattern%from, source=int(from, c_int64_t))
    allocate (pattern%to, source=int(to, c_int64_t))
    allocate (pattern%amount, source=amount)
  end function

  type(toroid_pattern) function pattern_of_handle(plan) result(pattern)
    type(c_ptr), intent(in) :: plan
    pattern%plan = plan
  end function

  type(toroid_graph) function graph_named(source) result(graph)
    character(*), intent(in) :: source
    graph%source = source
  end function

  ! Edge i joins ends(1, i) to ends(2, i).
  type(toroid_graph) function graph_of_edges(ends) result(graph)
    integer, intent(in) :: ends(:, :)
    allocate (graph%ends, source=int(ends, c_int64_t))
  end function

  subroutine open_machine(state, machine)
    type(call_state), intent(inout) :: state
    type(toroid_machine), intent(in), optional :: machine
    if (state%status /= toroid_ok .or. .not. present(machine)) return
    if (allocated(machine%source)) then
      state%status = c_machine_read(c_text(machine%source), state%options, state%machine, &
        state%message)
    else if (.not. allocated(machine%costs)) then
      call refuse(state, 'the machine is empty')
    else if (size(machine%costs, 1) /= size(machine%costs, 2)) then
      call refuse(state, 'the matrix of costs is not square')
    else
      state%status = c_machine_from_costs(machine%costs, size(machine%costs, 1, c_int64_t), &
        state%options, state%machine, state%message)
    end if
  end subroutine

  subroutine open_pattern(state, pattern)
    type(call_state), intent(inout) :: state
    type(toroid_pattern), intent(in), optional :: pattern
    if (state%status /= toroid_ok .or. .not. present(pattern)) return
    if (allocated(pattern%source)) then
      state%status = c_pattern_read(c_text(pattern%source), state%options, state%pattern, &
        state%message)
    else if (c_associated(pattern%plan)) then
      state%status = c_pattern_from_plan(pattern%plan, state%pattern, state%message)
    else if (allocated(pattern%traffic)) then
      if (size(pattern%traffic, 1) /= size(pattern%traffic, 2)) then
        call refuse(state, 'the matrix of traffic is not square')
        return
      end if
      state%status = c_pattern_from_traffic(size(pattern%traffic, 1, c_int64_t), &
        size(pattern%traffic, kind=c_int64_t), amount=pattern%traffic, pattern=state%pattern, &
        error=state%message)
    else if (.not. allocated(pattern%amount)) then
      call refuse(state, 'the pattern is empty')
    else if (any([size(pattern%from), size(pattern%to)] /= size(pattern%amount))) then
      call refuse(state, 'the lists from, to and amount differ in length')
    else
      state%status = c_pattern_from_traffic(pattern%ranks, size(pattern%amount, kind=c_int64_t), &
        pattern%from, pattern%to, pattern%amount, state%pattern, state%message)
    end if
  end subroutine

  ! Vertices keep the caller's numbers. Where those start at 1, vertex 0 lies on no cycle.
  subroutine open_graph(state, graph)
    type(call_state), intent(inout) :: state
    type(toroid_graph), intent(in) :: graph
    if (state%status /= toroid_ok) return
    if (allocated(graph%source)) then
      state%status = c_graph_read(c_text(graph%source), state%options, state%graph, state%message)
    else if (.not. allocated(graph%ends)) then
      call refuse(state, 'the graph is empty')
    else if (size(graph%ends, 1) /= 2) then
      call refuse(state, 'the edges must have the shape (2, edges)')
    else
      state%status = c_graph_from_edge_list(max(0_c_int64_t, maxval(graph%ends)) + 1, c_null_ptr, &
        size(graph%ends, 2, c_int64_t), graph%ends, state%options, state%graph, state%message)
    end if
  end subroutine

end module toroid_inputs
