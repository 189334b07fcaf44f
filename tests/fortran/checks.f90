! What the Fortran tests share. Each ends at its first failure.
module checks
  use toroid
  implicit none
  integer, parameter :: dp = kind(1d0), nx = 14, ny = 9

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print '(2a)', 'FAILED: ', what
    error stop 1
  end subroutine

  subroutine check_refusal(error, words)
    type(toroid_error), intent(in) :: error
    character(*), intent(in) :: words
    call check(error%status == toroid_bad_input .and. index(error%message, words) > 0, &
      'expected "'//words//'" in "'//error%message//'"')
  end subroutine

  ! Whole weights on a grid that is not square, and is like none of its mirror images.
  function hill() result(weights)
    integer :: weights(nx, ny), i, j
    do j = 1, ny
      do i = 1, nx
        weights(i, j) = 1 + mod(7*i*i + 13*j + i*j, 5) + merge(20, 0, i + 2*j < 10)
      end do
    end do
  end function

  ! The boxes cover each cell once, and hold the weights that the plan claims.
  subroutine check_boxes(plan, weights)
    type(toroid_plan), intent(in) :: plan
    integer, intent(in) :: weights(:, :)
    integer :: covered(size(weights, 1), size(weights, 2)), first(2), last(2), part
    integer, allocatable :: claimed(:)
    call plan%get('parts.*.weight', claimed)
    covered = 0
    do part = 0, size(claimed) - 1
      call plan%box(part, first, last)
      associate (cells => covered(first(1):last(1), first(2):last(2)))
        cells = cells + 1
      end associate
      call check(sum(weights(first(1):last(1), first(2):last(2))) == claimed(part + 1), 'weight')
    end do
    call check(all(covered == 1), 'the boxes cover the grid')
  end subroutine

end module checks
