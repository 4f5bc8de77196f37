! At -O3 Flang copies a nest for the case of unit stride. Both copies are one loop.
!
! RUN: %check_loops -O0 -O2 '-O3 %avx2'

module halving
  implicit none
contains
  subroutine halve(a)
    real, intent(inout) :: a(:, :)
    integer :: i, j
    ! LOOP: counts == (2, 7 + 7)
    do j = 1, size(a, 2)
      ! LOOP: counts == (14, 7 * 100 + 7 * 50) and around == line - 2
      do i = 1, size(a, 1)
        a(i, j) = a(i, j) / 2
      end do
    end do
  end subroutine
end module

program main
  use halving
  implicit none
  real :: x(100, 7) = 4
  call halve(x)
  call halve(x(::2, :))
  print *, x(1, 1), x(2, 1)
end program
