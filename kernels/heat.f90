! Heat spreading through a plate whose edges stay at 0.
!
! usage: heat [SIZE [STEPS]]
!
! The sweep walks along rows, against Fortran's order, and the total is a sum
! that the compiler may not reorder. The start is the slowest mode of the grid,
! so the answer is known.
module plate
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  subroutine sweep(old, new, n)
    integer, intent(in) :: n
    real(dp), intent(in) :: old(0:n + 1, 0:n + 1)
    real(dp), intent(inout) :: new(0:n + 1, 0:n + 1)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) * 0.25_dp
      end do
    end do
  end subroutine

  function total(cells, count) result(heat)
    integer, intent(in) :: count
    real(dp), intent(in) :: cells(count)
    real(dp) :: heat
    integer :: i
    heat = 0
    do i = 1, count
      heat = heat + cells(i)
    end do
  end function

  integer function argument(place, usual)
    integer, intent(in) :: place, usual
    character(32) :: text
    integer :: status
    argument = usual
    if (command_argument_count() < place) return
    call get_command_argument(place, text)
    read (text, *, iostat=status) argument
    if (status /= 0 .or. argument < 1) error stop 'usage: heat [SIZE [STEPS]]'
  end function
end module

program heat
  use plate
  implicit none
  real(dp), allocatable :: a(:, :), b(:, :)
  real(dp) :: angle, first, last
  integer :: n, steps, step, i, j

  n = argument(1, 200)
  steps = argument(2, 10000)
  angle = acos(-1.0_dp) / (n + 1)
  allocate (a(0:n + 1, 0:n + 1), b(0:n + 1, 0:n + 1), source=0.0_dp)
  do j = 1, n
    do i = 1, n
      a(i, j) = sin(i * angle) * sin(j * angle)
    end do
  end do

  first = total(a, size(a))
  last = first
  do step = 1, steps
    call sweep(a, b, n)
    call sweep(b, a, n)
    last = total(a, size(a))
  end do
  if (abs(last - first * cos(angle)**(2 * steps)) > 1e-9_dp * first) error stop 'wrong result'
  print '(a, es12.5)', 'heat left: ', last / first
end program
